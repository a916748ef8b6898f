// The exact matcher: it follows ECMAScript's algorithm, with its stack on the heap.
#pragma once

#include "sigil/native/regex_program.h"

namespace sigil::regex {

/// Searches one subject. Once that takes long it remembers where it has failed, which makes the time linear, except in
/// lookarounds and for patterns with backreferences.
class Backtracker {
public:
  Backtracker(const Pattern& pattern, const Program& program, std::string_view subject);

  MatchStatus search(std::size_t offset, Spans& spans);

private:
  /// A choice to come back to, or the earlier value of a register.
  struct Undo {
    int index; ///< An instruction, or the complement of a register.
    int position;
  };

  bool run(int index, int position);
  bool execute(const Instruction& instruction, int& index, int& position);
  bool runLookaround(const Instruction& instruction, int index, int position);
  bool matchBackreference(const Instruction& instruction, int& position);
  /// Moves over one character; nothing at the end of the subject.
  std::optional<Char> readCharacter(int& position, bool isBackward) const;
  bool isFirstVisit(const Instruction& split, int position);
  void setRegister(int index, int position);
  void checkStepCount();

  const Pattern& pattern_;
  const Program& program_;
  std::string_view subject_;
  std::vector<int> registers_;
  std::vector<Undo> stack_;
  std::vector<bool> visited_;
  int matchEnd_ = 0;
  std::size_t stepCount_ = 0;
  std::size_t nextStepCheck_;
  bool isOverLimit_ = false;
};

} // namespace sigil::regex
