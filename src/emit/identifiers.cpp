#include "emit/identifiers.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace sigilc::emit {
namespace {

llvm::StringSet<> wordsOf(llvm::StringRef text) {
  llvm::StringSet<> words;
  for (const llvm::StringRef word : llvm::split(text, ' '))
    words.insert(word);
  return words;
}

bool isReserved(llvm::StringRef name) {
  static const llvm::StringSet<> reserved = wordsOf(
      // Keywords.
      "alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t char32_t class "
      "co_await co_return co_yield compl concept const const_cast consteval constexpr constinit continue "
      "contract_assert decltype default delete do double dynamic_cast else enum explicit export extern false float for "
      "friend goto if inline "
      "int long mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected public register "
      "reinterpret_cast requires return short signed sizeof static static_assert static_cast struct switch template "
      "this thread_local throw true try typedef typeid typename typeof union unsigned using virtual void volatile "
      "wchar_t while xor xor_eq "
      // Macros that are not in capitals; a bridge may include any standard header.
      "alloca assert errno i386 linux offsetof setjmp stderr stdin stdout unix va_arg va_copy va_end va_start "
      // g++ takes any function of this name to run just once, and optimises what is inlined into it for size.
      "main "
      // What generated code itself names.
      "bridge hashOf program show sigil std Aborted Bool Box BoxedSum Char ConcurrentOutcome Err Failure Float Fn Int "
      "List ListView Map Never None Ok Option Result Site Some String Success Sum Task Tuple Unit");
  const bool looksLikeMacro = name.size() > 1 && llvm::isAlpha(name.front()) && name.upper() == name;
  return looksLikeMacro || name.starts_with("AT_") || reserved.contains(name);
}

} // namespace

std::string identifierFor(llvm::StringRef name) {
  std::string identifier;
  for (const char byte : name)
    identifier += llvm::isAlnum(byte) ? byte : '_';
  if (identifier.empty() || llvm::isDigit(identifier.front()))
    identifier.insert(0, "n");
  return isReserved(identifier) ? identifier + '_' : identifier;
}

std::string NameScope::claim(llvm::StringRef name) {
  const std::string base = identifierFor(name);
  const char* joiner = llvm::isDigit(base.back()) ? "_" : "";
  unsigned& count = counts_[base];
  std::string identifier;
  do
    identifier = ++count == 1 ? base : base + joiner + std::to_string(count);
  while (!taken_.insert(identifier).second);
  claimed_.push_back({base, identifier});
  return identifier;
}

void NameScope::release(std::size_t mark) {
  for (; claimed_.size() > mark; claimed_.pop_back()) {
    taken_.erase(claimed_.back().identifier);
    --counts_[claimed_.back().base];
  }
}

} // namespace sigilc::emit
