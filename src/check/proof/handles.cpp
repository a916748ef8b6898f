#include "check/proof/handles.h"

#include <llvm/ADT/STLExtras.h>

namespace sigilc::check {
namespace {

using Kind = Selector::Kind;

/// For two locations of one root.
bool overlaps(const Location& left, const Location& right) {
  for (auto [first, second] : llvm::zip(left.path, right.path)) {
    if (first.kind == Kind::Slice && second.kind == Kind::Item) {
      return second.index >= first.index;
    }
    if (first.kind == Kind::Item && second.kind == Kind::Slice) {
      return first.index >= second.index;
    }
    if (first.selectsMany() || second.selectsMany() || first != second) {
      return first.selectsMany() || second.selectsMany();
    }
  }
  return left.path.size() == right.path.size();
}

} // namespace

Term Handles::encodeState(const TypeDecl& type, unsigned state) {
  return state == type.protocol->initial ? getInitialState() : terms_.integer((int64_t{type.index} << 32) + state + 1);
}

Location* Handles::addRoot(Root root) {
  root.id = roots_.size();
  root.logStart = log_.size();
  return &locations_.emplace_back(&roots_.emplace_back(std::move(root)));
}

Root Handles::deriveRoot(const Footprint& parents) {
  return {.state = getAnyState(parents),
          .parents = parents,
          .dependencies = listDependencies(parents),
          .isDistinct = isDistinct(parents),
          .firstTerm = terms_.count()};
}

Location* Handles::select(Location* whole, Selector selector) {
  if (whole->selectsMany()) {
    if (whole->path.back().kind != Kind::Slice || (selector.kind != Kind::Item && selector.kind != Kind::Slice)) {
      return whole;
    }
    return select(whole->whole, {selector.kind, whole->path.back().index + selector.index});
  }
  Location*& part = selections_[{whole, selector}];
  if (!part) {
    part = &locations_.emplace_back(whole->root, whole->path, whole);
    part->path.push_back(selector);
  }
  return part;
}

Term Handles::getState(Location* location) {
  if (const Root& root = *location->root; !location->state) {
    location->state = root.state ? root.state : terms_.fresh(false);
    location->logEnd = root.logStart;
    // No clause can speak of a handle inside a list or variant, or of a constant one.
    const bool isPacked = llvm::any_of(location->path, [](Selector selector) { return selector.kind != Kind::Field; });
    const bool isOpaque = !location->path.empty() && location->path.back().kind == Kind::Opaque;
    if (!root.state && (root.constant || (isPacked && !isOpaque))) {
      assumable_[location->state] = location;
    }
  }
  for (const Access& access : getLog().drop_front(std::exchange(location->logEnd, log_.size()))) {
    if (access.newState && mayAlias(access.location, location)) {
      const bool isExact = access.location == location && !location->selectsMany();
      location->state =
          terms_.choose(access.condition, isExact ? access.newState : terms_.fresh(false), location->state);
    }
  }
  return location->state;
}

Term Handles::getAnyState(const Footprint& footprint) {
  Term any = nullptr;
  for (Location* location : footprint) {
    const Term state = getState(location);
    any = any && any != state ? terms_.choose(terms_.fresh(true), state, any) : state;
  }
  return any ? any : getInitialState();
}

Term Handles::getWriteCondition(const Location* location, size_t since) {
  Term condition = terms_.boolean(false);
  for (const Access& access : getLog().drop_front(since)) {
    if (access.newState && mayAlias(access.location, location)) {
      condition = terms_.either(condition, access.condition);
    }
  }
  return condition;
}

bool Handles::mayAlias(const Location* left, const Location* right) {
  if (left->root != right->root && left->root->parents.empty() && right->root->parents.empty()) {
    return false;
  }
  llvm::SmallDenseSet<std::pair<const Location*, const Location*>> visited;
  for (llvm::SmallVector<std::pair<const Location*, const Location*>> pending{{left, right}}; !pending.empty();) {
    auto [younger, older] = pending.pop_back_val();
    if (younger->root == older->root) {
      if (!younger->root->isDistinct || overlaps(*younger, *older)) {
        return true;
      }
      continue;
    }
    if (younger->root->id < older->root->id) {
      std::swap(younger, older);
    }
    for (const Location* parent : younger->root->parents) {
      if (visited.insert({parent, older}).second) {
        pending.emplace_back(parent, older);
      }
    }
  }
  return false;
}

bool Handles::isDistinct(const Footprint& footprint) {
  // Two locations without parents can alias only if they have one root, which keeps a long list of new handles linear.
  llvm::SmallDenseMap<const Root*, Footprint> byRoot;
  Footprint derived;
  for (auto [index, location] : llvm::enumerate(footprint)) {
    const auto isAlias = [&](const Location* other) { return mayAlias(location, other); };
    const bool isDerived = !location->root->parents.empty();
    Footprint& group = isDerived ? derived : byRoot[location->root];
    if ((location->selectsMany() && !location->root->isDistinct) ||
        (isDerived ? llvm::any_of(llvm::ArrayRef(footprint).take_front(index), isAlias)
                   : llvm::any_of(group, isAlias) || llvm::any_of(derived, isAlias))) {
      return false;
    }
    group.push_back(location);
  }
  return true;
}

std::vector<Dependency> Handles::listDependencies(const Footprint& footprint) {
  std::vector<Dependency> dependencies;
  for (const Location* location : footprint) {
    llvm::copy_if(location->root->dependencies, std::back_inserter(dependencies),
                  [&](const Dependency& dependency) { return !llvm::is_contained(dependencies, dependency); });
  }
  return dependencies;
}

void Handles::forEachAncestor(const Footprint& footprint, llvm::function_ref<bool(Location*)> visit) {
  llvm::SmallDenseSet<const Location*> visited;
  for (Footprint pending = footprint; !pending.empty();) {
    Location* location = pending.back();
    pending.pop_back();
    if (visited.insert(location).second && visit(location)) {
      llvm::append_range(pending, location->root->parents);
    }
  }
}

} // namespace sigilc::check
