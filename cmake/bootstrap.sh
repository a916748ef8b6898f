#!/bin/sh
# Builds build/bin/sigilc on Debian 12 with GCC 16 and CMake 4.4, and installs the other packages that it needs.
#
#   sh cmake/bootstrap.sh                 install what is missing, and build
#   sh cmake/bootstrap.sh test            also build and run the tests
#   sh cmake/bootstrap.sh ARGUMENTS...    build, then run `sigilc ARGUMENTS...`
#
# SIGIL_PACKAGES names another group of packages.txt to install, and SIGIL_CMAKE_FLAGS holds more flags for CMake.
set -eu

root=$(cd "$(dirname "$0")/.." && pwd)
build=$root/build

fail_toolchain() {
  echo "bootstrap.sh: error: $1. See docs/installing.md." >&2
  exit 3
}

# Runs before anything is installed. CXX may contain flags.
check_toolchain() {
  compiler=${CXX:-c++}
  errors=$($compiler -E -x c++ "$root/runtime/core/compiler_check.h" 2>&1 >/dev/null) ||
    fail_toolchain "$compiler: $(echo "$errors" | sed -n 's/.*error: //p' | head -n 1 | grep . ||
      echo "cannot run this compiler; GCC 16 or clang 22 or later is required")"
  version=$(cmake --version 2>/dev/null | sed -n 's/^cmake version //p')
  [ -n "$version" ] || fail_toolchain "cannot run cmake; CMake 4.4 or later is required"
  printf '4.4\n%s\n' "$version" | sort -CV || fail_toolchain "CMake $version is too old; CMake 4.4 or later is required"
}

install_missing() {
  if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian, so nothing is installed. The build needs the equivalents of: $*"
    return
  fi
  missing=
  for package; do
    [ "$(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null)" = installed ] || missing="$missing $package"
  done
  [ -n "$missing" ] || return 0
  echo "Installing:$missing"
  sudo=
  [ "$(id -u)" = 0 ] || sudo=sudo
  $sudo apt-get update -q
  # shellcheck disable=SC2086
  $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -q -y --no-install-recommends $missing
}

# Standard output is left to the program that is asked for.
if [ "$*" = test ]; then
  testing=ON target=all groups="programs|build|tests"
else
  testing=OFF target=sigilc groups="programs|build"
fi
check_toolchain
# shellcheck disable=SC2046
install_missing $(sed -En "s/^([^# ]+) ($groups${SIGIL_PACKAGES:+|$SIGIL_PACKAGES})$/\1/p" "$root/cmake/packages.txt") >&2
if [ $testing = ON ] || [ ! -f "$build/build.ninja" ]; then
  # shellcheck disable=SC2086
  cmake -S "$root" -B "$build" -G Ninja -DBUILD_TESTING=$testing ${SIGIL_CMAKE_FLAGS:-} >&2
fi
cmake --build "$build" --target $target --parallel "$(nproc)" >&2

if [ $testing = ON ]; then
  exec ctest --test-dir "$build" --output-on-failure --no-tests=error --parallel "$(nproc)"
elif [ $# -gt 0 ]; then
  exec "$build/bin/sigilc" "$@"
fi
echo "Built $build/bin/sigilc" >&2
