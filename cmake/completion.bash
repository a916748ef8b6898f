# Bash completion for sigilc. Commands, options and error codes come from sigilc itself.
_sigilc() {
  local current=$2 previous=$3 commands command='' words='' pattern='!*.sigil'
  commands=$("$1" --help | sed -n '/^Subcommands:/,/^$/s/^  \([a-z]*\) .*/\1/p')
  if ((COMP_CWORD > 1)) && grep -qxF -- "${COMP_WORDS[1]}" <<<"$commands"; then
    command=${COMP_WORDS[1]}
  fi

  if [[ " ${COMP_WORDS[*]:0:COMP_CWORD} " == *" -- "* ]]; then
    pattern=
  elif [[ $previous == --scheduler ]]; then
    words='fifo lifo random' pattern='*'
  elif [[ $previous == --env ]]; then
    words=$(compgen -G 'config/*.lib.sigil' | sed 's|^config/||; s|\.lib\.sigil$||' | grep -x '[[:alnum:]_-]*') pattern='*'
  elif [[ $previous =~ ^(-o|--output|--depfile|--junit|--cxx)$ ]]; then
    pattern=
  elif [[ $current == -* ]]; then
    words=$("$1" ${command:+"$command"} --help | grep '^  -' | cut -c-26 | grep -oE -- '--?[A-Za-z][a-z-]*') pattern='*'
  elif [[ $command == explain ]]; then
    words=$("$1" explain) pattern='*'
  elif ((COMP_CWORD == 1)); then
    words=$commands
  fi

  mapfile -t COMPREPLY < <(
    compgen -W "$words" -- "$current"
    [[ $pattern == '*' ]] || compgen -o plusdirs -f -X "$pattern" -- "$current"
  )
}
complete -o filenames -F _sigilc sigilc
