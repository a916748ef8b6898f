// Which storage each reference in a function names.
#pragma once

#include "ir/ir.h"

#include <llvm/ADT/DenseMap.h>

namespace sigilc::ir {

/// A variable that is not an alias, or a field within one.
struct Place {
  unsigned id;
  VarId root;
  const Place* parent;
  std::vector<const Place*> children;
  /// The shortest way to name it from its root.
  Expr path;

  bool isWithin(const Place& other) const { return this == &other || (parent && parent->isWithin(other)); }
};

/// How a reference stands to its place. A list is one place, since its items share a buffer.
enum class Access : std::uint8_t { Whole, Rest, Item };

struct Reference {
  const Place* place = nullptr;
  Access access = Access::Whole;
  /// For Rest: how many items it leaves out.
  std::int64_t skipped = 0;

  explicit operator bool() const { return place != nullptr; }
};

class Places {
public:
  explicit Places(const Function& function);

  /// What `expr` refers to; nothing if it makes a new value or lies in a constant.
  Reference resolve(const Expr& expr);
  /// Whether the variable refers to storage that it does not own.
  bool isAlias(VarId var) const { return aliases_.count(static_cast<unsigned>(var)); }
  const Place& of(VarId root);
  const Place& field(const Place& parent, unsigned variant, std::size_t index);
  /// The part of a sum that says which variant it is.
  const Place& tag(const Place& parent);

private:
  /// One more than a variant's index, and a field's; zeros for the tag.
  using Step = std::pair<unsigned, std::size_t>;

  Place& add(VarId root, const Place* parent, Expr path);
  const Place& child(const Place& parent, Step step, llvm::function_ref<Expr()> path);

  const Function& function_;
  std::deque<Place> places_;
  llvm::DenseMap<unsigned, const Place*> roots_;
  llvm::DenseMap<std::pair<const Place*, Step>, const Place*> children_;
  llvm::DenseMap<unsigned, Reference> aliases_;
};

/// Whether the statement binds its variable to a counted value that something else owns.
bool bindsAlias(const Function& function, const Stmt& stmt);

/// Whether a borrowed parameter may refer to `source` in the next turn of its function's loop.
bool mayLendToNextTurn(const Function& function, VarId parameter, const Reference& source);

} // namespace sigilc::ir
