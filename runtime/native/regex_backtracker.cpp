#include "sigil/native/regex_backtracker.h"

#include "sigil/core/text.h"

#include <algorithm>

namespace sigil::regex {
namespace {

constexpr int unset = -1;
constexpr std::size_t maxMemoBits = std::size_t{1} << 31;

std::size_t getStepLimit(std::size_t subjectSize) { return 100'000'000 + 1000 * subjectSize; }

} // namespace

Backtracker::Backtracker(const Pattern& pattern, const Program& program, std::string_view subject)
    : pattern_(pattern), program_(program), subject_(subject), registers_(program.registerCount, unset),
      nextStepCheck_(10'000 + 32 * subject.size()) {}

MatchStatus Backtracker::search(std::size_t offset, Spans& spans) {
  // The previous match went through this position, so its visits here were not failures.
  if (!visited_.empty())
    std::fill_n(visited_.begin() + static_cast<std::ptrdiff_t>(offset * program_.memoCount), program_.memoCount, false);
  std::ranges::fill(registers_, unset);
  stack_.clear();
  auto start = static_cast<int>(offset);
  while (!run(0, start))
    if (isOverLimit_ || pattern_.isSticky || !readCharacter(start, false))
      return isOverLimit_ ? MatchStatus::LimitExceeded : MatchStatus::NotFound;
  registers_[0] = start;
  registers_[1] = matchEnd_;
  spans.assign(registers_.begin(), registers_.begin() + 2 * (pattern_.captureCount + 1));
  return isOverLimit_ ? MatchStatus::LimitExceeded : MatchStatus::Found;
}

void Backtracker::checkStepCount() {
  const std::size_t stepLimit = getStepLimit(subject_.size());
  if (const std::size_t bitCount = (subject_.size() + 1) * program_.memoCount; bitCount <= maxMemoBits)
    visited_.resize(bitCount);
  isOverLimit_ = stepCount_ >= stepLimit;
  nextStepCheck_ = stepLimit;
}

std::optional<Char> Backtracker::readCharacter(int& position, bool isBackward) const {
  if (position == (isBackward ? 0 : std::ssize(subject_)))
    return std::nullopt;
  if (isBackward) {
    while (isContinuationByte(subject_[--position])) {
    }
    return codePointAt(&subject_[position]).value;
  }
  const CodePoint character = codePointAt(&subject_[position]);
  position += static_cast<int>(character.size);
  return character.value;
}

void Backtracker::setRegister(int index, int position) {
  if (registers_[index] != position)
    stack_.push_back({~index, std::exchange(registers_[index], position)});
}

// While an iteration is still empty, what follows depends on that too, so such a visit is not recorded.
bool Backtracker::isFirstVisit(const Instruction& split, int position) {
  if (visited_.empty() || split.memoIndex == noIndex ||
      (split.operand != noIndex && registers_[split.operand] == position))
    return true;
  auto visited = visited_[static_cast<std::size_t>(position) * program_.memoCount + split.memoIndex];
  const bool isFirst = !visited;
  visited = true;
  return isFirst;
}

[[gnu::always_inline]] inline bool Backtracker::execute(const Instruction& instruction, int& index, int& position) {
  const auto consumeMember = [&](int& from, bool isBackward) {
    const std::optional<Char> character = readCharacter(from, isBackward);
    return character && program_.classes[instruction.operand].contains(*character);
  };
  switch (instruction.opcode) {
  case Opcode::Class: return consumeMember(position, instruction.isBackward);
  case Opcode::Split:
    if (!isFirstVisit(instruction, position))
      return false;
    stack_.push_back({instruction.isNegated ? std::exchange(index, instruction.target) : instruction.target, position});
    return true;
  case Opcode::Jump: index = instruction.target; return true;
  case Opcode::Store: setRegister(instruction.operand, position); return true;
  case Opcode::Clear:
    for (int each = instruction.operand; each < instruction.target; ++each)
      setRegister(each, unset);
    return true;
  case Opcode::RequireProgress: return registers_[instruction.operand] != position;
  case Opcode::Lookaround: return runLookaround(instruction, std::exchange(index, instruction.target), position);
  case Opcode::Backreference: return matchBackreference(instruction, position);
  case Opcode::TextStart: return position == 0;
  case Opcode::TextEnd: return position == std::ssize(subject_);
  case Opcode::WordBoundary: {
    int before = position;
    int after = position;
    return (consumeMember(before, true) != consumeMember(after, false)) != instruction.isNegated;
  }
  case Opcode::Accept: break;
  }
  std::unreachable();
}

/// On failure, the stack and the registers are as they were.
bool Backtracker::run(int index, int position) {
  const std::size_t stackBase = stack_.size();
  while (true) {
    const Instruction& instruction = program_.instructions[index++];
    if (instruction.opcode == Opcode::Accept) {
      matchEnd_ = position;
      return true;
    }
    if (++stepCount_ >= nextStepCheck_) [[unlikely]] {
      checkStepCount();
      if (isOverLimit_)
        return false;
    }
    if (execute(instruction, index, position))
      continue;
    for (; stack_.size() > stackBase && stack_.back().index < 0; stack_.pop_back())
      registers_[~stack_.back().index] = stack_.back().position;
    if (stack_.size() == stackBase)
      return false;
    index = stack_.back().index;
    position = stack_.back().position;
    stack_.pop_back();
  }
}

bool Backtracker::runLookaround(const Instruction& instruction, int index, int position) {
  const auto stackBase = std::ssize(stack_);
  const bool isFound = run(index, position);
  // Its choices are final. The caller's backtracking restores the captures, at once if it was negated.
  stack_.erase(std::remove_if(stack_.begin() + stackBase, stack_.end(), [](Undo undo) { return undo.index >= 0; }),
               stack_.end());
  return isFound != instruction.isNegated;
}

bool Backtracker::matchBackreference(const Instruction& instruction, int& position) {
  int from = registers_[2 * instruction.operand];
  int to = registers_[2 * instruction.operand + 1];
  if (from == unset || to == unset)
    return true;
  if (instruction.isBackward)
    std::swap(from, to);
  for (; from != to; ++stepCount_) {
    const Char expected = *readCharacter(from, instruction.isBackward);
    const std::optional<Char> actual = readCharacter(position, instruction.isBackward);
    if (!actual || (*actual != expected &&
                    canonicalize(*actual, instruction.caseMode) != canonicalize(expected, instruction.caseMode)))
      return false;
  }
  return true;
}

} // namespace sigil::regex
