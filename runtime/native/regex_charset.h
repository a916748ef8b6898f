// Sets of characters, and JavaScript's rules for ignoring case.
#pragma once

#include "sigil/core/basics.h"

#include <vector>

namespace sigil::regex {

inline constexpr Char maxCodePoint = 0x10FFFF;

/// Without the u flag, characters are equal if their upper case is; with it, if their simple case folding is.
enum class CaseMode : std::uint8_t { Sensitive, UpperCase, Folded };

/// The character that stands for all that are equal to this one.
Char canonicalize(Char character, CaseMode mode);

class CharSet {
public:
  struct Range {
    Char first;
    Char last;
  };

  CharSet() = default;
  CharSet(std::initializer_list<Range> ranges);

  void add(Range range);
  void add(const CharSet& other);
  /// Adds the characters that equal a member when case is ignored.
  void addOtherCases(CaseMode mode);

  [[nodiscard]] CharSet complement() const;
  [[nodiscard]] CharSet intersect(const CharSet& other) const;
  [[nodiscard]] bool contains(Char character) const;
  /// Sorted, and neither overlapping nor adjacent.
  [[nodiscard]] const std::vector<Range>& ranges() const { return ranges_; }

private:
  std::vector<Range> ranges_;
};

} // namespace sigil::regex
