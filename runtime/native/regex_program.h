// The instructions of the exact matcher.
#pragma once

#include "sigil/native/regex_tree.h"

#include <bitset>
#include <optional>

namespace sigil::regex {

enum class Opcode : std::uint8_t {
  Class,           ///< Consumes a member of class `operand`.
  Split,           ///< Goes on here and, if that fails, at `target`; or the other way round if `isNegated`.
  Jump,            ///< To `target`.
  Store,           ///< Puts the position in register `operand`.
  Clear,           ///< Unsets the registers from `operand` up to `target`.
  RequireProgress, ///< Fails if register `operand` contains the position.
  Lookaround,      ///< Runs what follows, up to its Accept, and goes on at `target`.
  Backreference,   ///< To capture `operand`.
  TextStart,
  TextEnd,
  WordBoundary, ///< Between a member of class `operand` and another character.
  Accept,
};

inline constexpr int noIndex = -1;

struct Instruction {
  Opcode opcode;
  bool isBackward = false;
  bool isNegated = false;
  CaseMode caseMode = CaseMode::Sensitive;
  /// Of a Split: the register in which the innermost iteration around it that may be empty has its start.
  int operand = noIndex;
  int target = noIndex;
  /// Of a Split whose outcome depends on nothing but the position: its row in the table of failures.
  int memoIndex = noIndex;
};

struct CompiledClass {
  [[nodiscard]] bool contains(Char character) const {
    return character < ascii.size() ? ascii[character] : characters.contains(character);
  }

  CharSet characters;
  std::bitset<128> ascii;
};

/// Registers 2n and 2n+1 contain the start and the end of capture n.
struct Program {
  std::vector<Instruction> instructions;
  std::vector<CompiledClass> classes;
  int registerCount = 0;
  int memoCount = 0;
};

/// Nothing if the pattern has more than a million instructions once its counted repeats are written out.
std::optional<Program> compileProgram(const Pattern& pattern);

} // namespace sigil::regex
