#include "sigil/native/regex_tree.h"

#include <algorithm>

namespace sigil::regex {

bool Node::canMatchEmpty() const {
  switch (kind) {
  case NodeKind::Class: return false;
  case NodeKind::Sequence:
  case NodeKind::Capture: return std::ranges::all_of(children, &Node::canMatchEmpty);
  case NodeKind::Alternation: return std::ranges::any_of(children, &Node::canMatchEmpty);
  case NodeKind::Repeat: return minCount == 0 || children.front().canMatchEmpty();
  default: return true;
  }
}

bool Node::contains(NodeKind otherKind) const {
  return kind == otherKind ||
         std::ranges::any_of(children, [&](const Node& child) { return child.contains(otherKind); });
}

} // namespace sigil::regex
