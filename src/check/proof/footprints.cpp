// Which protocol handles a value holds.
#include "check/proof/prover.h"

namespace sigilc::check {
namespace {

/// Deeper fields count as one location. A record may hold itself.
constexpr unsigned maxFieldDepth = 8;

/// Others may put any handle into a channel, hub or source.
bool isShared(const Type* shape) {
  return shape->decl && shape->decl->form == TypeForm::Opaque && shape->decl->name != "Fiber" &&
         shape->decl->name != "Task";
}

} // namespace

Location* Prover::getLocation(Term value) {
  Location*& location = locations_[value];
  if (!location) {
    location = handles_.addRoot({.state = handles_.getInitialState(),
                                 .hasNewHandles = true,
                                 .areNewHandlesInitial = true,
                                 .firstTerm = value->index});
  }
  return location;
}

Root Prover::makeUnknownRoot() {
  return {.state = terms_.fresh(false), .isDistinct = false, .hasNewHandles = true, .firstTerm = terms_.count()};
}

Term Prover::withRoot(Term value, const Type* type, llvm::function_ref<Root()> makeRoot) {
  if (facts_.mayHoldHandle(type)) {
    Location* location = handles_.addRoot(makeRoot());
    locations_[value] = location;
  }
  return value;
}

Term Prover::withHandlesOf(Term value, const Type* type, llvm::ArrayRef<Term> sources, const Type* sourceType) {
  return withRoot(value, type, [&] {
    Footprint parents;
    for (Term source : sources) {
      collectHandles(source, sourceType, parents);
    }
    return handles_.deriveRoot(parents);
  });
}

Term Prover::withSelection(Term part, const Type* type, Term whole, Selector selector) {
  if (facts_.mayHoldHandle(type) && !locations_.contains(part)) {
    Location* location = handles_.select(getLocation(whole), selector);
    locations_[part] = location;
  }
  return part;
}

Footprint Prover::getFootprint(Term value, const Type* type) {
  Footprint footprint;
  collectHandles(value, type, footprint);
  return footprint;
}

void Prover::collectHandles(Term value, const Type* type, Footprint& footprint, unsigned depth) {
  if (!facts_.mayHoldHandle(type)) {
    return;
  }
  if (facts_.isHandle(type)) {
    footprint.push_back(getLocation(value));
  }
  if (!facts_.mayContainHandle(type)) {
    return;
  }
  const Type* shape = types_.shape(type);
  const Known known = known_.lookup(value);
  if ((shape->is(TypeKind::Record) || shape->is(TypeKind::Tuple)) && (depth < maxFieldDepth || known.isBuilt)) {
    for (auto [index, field] : llvm::enumerate(shape->parts)) {
      if (facts_.mayHoldHandle(field)) {
        collectHandles(selectPart(value, index, field), field, footprint, depth + 1);
      }
    }
  } else if (known.isBuilt && shape->is(TypeKind::List)) {
    for (Term item : known.parts) {
      collectHandles(item, shape->element(), footprint, depth);
    }
  } else if (known.tag && shape->is(TypeKind::Sum) && *known.tag < shape->decl->variants.size()) {
    for (auto [part, payload] : llvm::zip(known.parts, shape->decl->variants[*known.tag].payload)) {
      collectHandles(part, types_.substitute(payload, {shape->parts, {}}), footprint, depth);
    }
  } else if (isShared(shape)) {
    footprint.push_back(handles_.addRoot(makeUnknownRoot()));
  } else {
    const bool isOpaque = shape->is(TypeKind::Function) || shape->is(TypeKind::Parameter);
    Location* all = handles_.select(getLocation(value), {isOpaque ? Selector::Kind::Opaque : Selector::Kind::Contents});
    const Root& root = *all->root;
    if (root.isExternal() || root.hasNewHandles || !root.parents.empty() || !root.dependencies.empty()) {
      footprint.push_back(all);
    }
  }
}

Term Prover::withAlternatives(Term value, const Type* type, llvm::ArrayRef<std::pair<Term, Term>> arms) {
  if (llvm::is_contained(llvm::make_second_range(arms), value) || locations_.contains(value)) {
    return value;
  }
  return withRoot(value, type, [&] {
    Root root{.firstTerm = terms_.count()};
    for (auto [applies, result] : llvm::reverse(arms)) {
      if (const Footprint footprint = getFootprint(result, type); !footprint.empty()) {
        const Term state = handles_.getAnyState(footprint);
        root.state = root.state ? terms_.choose(applies, state, root.state) : state;
        root.isDistinct &= Handles::isDistinct(footprint);
        llvm::append_range(root.parents, footprint);
      }
    }
    root.state = root.state ? root.state : handles_.getInitialState();
    root.dependencies = Handles::listDependencies(root.parents);
    return root;
  });
}

} // namespace sigilc::check
