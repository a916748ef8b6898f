#include "check/coverage/space.h"

#include <bit>

namespace sigilc::check {
namespace {

using llvm::dyn_cast;

/// A guard that splits its arm further, or nests deeper, than this is taken as opaque.
constexpr size_t maxAlternatives = 256;
constexpr unsigned maxGuardDepth = 64;

/// Whether both name the same local or the same field of one.
bool isSamePlace(const Expr& left, const Expr& right) {
  const auto* leftField = dyn_cast<FieldExpr>(&left);
  const auto* rightField = dyn_cast<FieldExpr>(&right);
  if (leftField && rightField) {
    return leftField->index == rightField->index && isSamePlace(*leftField->record, *rightField->record);
  }
  const auto* leftLocal = dyn_cast<LocalExpr>(&left);
  const auto* rightLocal = dyn_cast<LocalExpr>(&right);
  return leftLocal && rightLocal && leftLocal->local == rightLocal->local;
}

BinaryOperator mirrored(BinaryOperator op) {
  switch (op) {
  case BinaryOperator::Less: return BinaryOperator::Greater;
  case BinaryOperator::LessEqual: return BinaryOperator::GreaterEqual;
  case BinaryOperator::Greater: return BinaryOperator::Less;
  case BinaryOperator::GreaterEqual: return BinaryOperator::LessEqual;
  default: return op;
  }
}

/// The cases `x` for which `x op bound` is `holds`.
llvm::SmallVector<Cases, 3> casesWhere(BinaryOperator op, int64_t bound, bool holds) {
  using Op = BinaryOperator;
  llvm::SmallVector<Cases, 3> result;
  if ((op == Op::Less || op == Op::LessEqual || op == Op::NotEqual) == holds && bound != INT64_MIN) {
    result.push_back({INT64_MIN, bound - 1});
  }
  if ((op == Op::Equal || op == Op::LessEqual || op == Op::GreaterEqual) == holds) {
    result.push_back({result.empty() ? bound : result.pop_back_val().first, bound});
  }
  if ((op == Op::Greater || op == Op::GreaterEqual || op == Op::NotEqual) == holds && bound != INT64_MAX) {
    result.push_back(
        {result.empty() || result.back().last != bound ? bound + 1 : result.pop_back_val().first, INT64_MAX});
  }
  return result;
}

} // namespace

Cases casesOf(const Type* shape) {
  switch (shape->kind) {
  case TypeKind::Bool: return {0, 1};
  case TypeKind::Unit:
  case TypeKind::Tuple:
  case TypeKind::Record: return {0, 0};
  case TypeKind::String:
  case TypeKind::Map:
  case TypeKind::List: return {0, INT64_MAX};
  case TypeKind::Sum: return {0, std::max<int64_t>(shape->decl->variants.size(), 1) - 1};
  default: return {};
  }
}

int64_t SpaceBuilder::caseOf(const Literal& literal, const Type* shape) {
  if (shape->is(TypeKind::String)) {
    // The empty string is case 0, as the empty list is.
    return literal.text.empty() ? 0 : stringCases_.try_emplace(literal.text, stringCases_.size() + 1).first->second;
  }
  return shape->is(TypeKind::Float) ? std::bit_cast<int64_t>(literal.real + 0.0) : literal.integer;
}

const Space* SpaceBuilder::spaceOf(const Pattern& pattern, Path& path) {
  if (pattern.local && tracksPlaces_) {
    places_[pattern.local] = {path};
  }
  if (pattern.kind == PatternKind::Wildcard || pattern.kind == PatternKind::Binding) {
    return nullptr;
  }
  llvm::SmallVector<const Space*, 4> parts;
  for (const Pattern* part : pattern.parts) {
    path.push_back(parts.size());
    parts.push_back(spaceOf(*part, path));
    path.pop_back();
  }
  int64_t first = 0;
  if (pattern.kind == PatternKind::Literal) {
    first = caseOf(pattern.literal, types_.shape(pattern.type));
  } else if (pattern.kind == PatternKind::Constructor) {
    first = pattern.variant->index;
  } else if (pattern.kind == PatternKind::List) {
    first = static_cast<int64_t>(parts.size());
  }
  if (pattern.rest && pattern.rest->local && tracksPlaces_) {
    places_[pattern.rest->local] = {path, first};
  }
  return arena_.make<Space>(Cases{first, pattern.rest ? INT64_MAX : first}, arena_.copy(parts));
}

std::optional<SpaceBuilder::Path> SpaceBuilder::findIn(const Expr& subject, const Expr& expr) {
  if (const auto* tuple = dyn_cast<TupleExpr>(&subject)) {
    for (unsigned index = 0; index < tuple->members.size(); ++index) {
      if (std::optional<Path> path = findIn(withoutAscriptions(*tuple->members[index]), expr)) {
        path->insert(path->begin(), index);
        return path;
      }
    }
  }
  return isSamePlace(subject, expr) ? std::optional(Path()) : std::nullopt;
}

std::optional<SpaceBuilder::Place> SpaceBuilder::placeOf(const Expr& expr) const {
  if (const auto* name = dyn_cast<LocalExpr>(&expr); name && places_.count(name->local) != 0) {
    return places_.lookup(name->local);
  }
  if (std::optional<Path> path = findIn(withoutAscriptions(*subject_), expr)) {
    return Place{*path};
  }
  const auto* field = dyn_cast<FieldExpr>(&expr);
  std::optional<Place> place = field ? placeOf(*field->record) : std::nullopt;
  if (place) {
    place->path.push_back(field->index);
  }
  return place;
}

const Space* SpaceBuilder::restricted(const Space* space, llvm::ArrayRef<unsigned> path, Cases cases) {
  Space result = space ? *space : Space();
  if (path.empty()) {
    result.cases = result.cases & cases;
    return result.cases.empty() ? nullptr : arena_.make<Space>(result);
  }
  llvm::SmallVector<const Space*, 4> parts(result.parts.begin(), result.parts.end());
  parts.resize(std::max<size_t>(parts.size(), path.front() + 1));
  const Space*& part = parts[path.front()];
  part = restricted(part, path.drop_front(), cases);
  return part ? arena_.make<Space>(result.cases, arena_.copy(parts)) : nullptr;
}

void SpaceBuilder::keepCases(ArmSpaces& spaces, const Path& path, llvm::ArrayRef<Cases> choices) {
  if (spaces.alternatives.size() * choices.size() > maxAlternatives) {
    spaces.isCertain = false;
    return;
  }
  for (const Space* space : std::exchange(spaces.alternatives, {})) {
    for (Cases cases : choices) {
      if (const Space* narrower = restricted(space, path, cases)) {
        spaces.alternatives.push_back(narrower);
      }
    }
  }
}

bool SpaceBuilder::narrowByComparison(ArmSpaces& spaces, const BinaryExpr& comparison, bool holds) {
  const bool isMirrored = llvm::isa<LiteralExpr>(comparison.left) || integerLiteral(*comparison.left);
  const Expr* variable = isMirrored ? comparison.right : comparison.left;
  const Expr& constant = isMirrored ? *comparison.left : *comparison.right;
  std::optional<int64_t> bound = integerLiteral(constant);
  if (const auto* literal = dyn_cast<LiteralExpr>(&constant); literal && comparison.operandKind == OperandKind::Bool) {
    bound = literal->value.integer;
  }
  const auto* length = dyn_cast<UnaryExpr>(variable);
  const bool isLength = length && length->op == UnaryOperator::Length;
  const std::optional<Place> place = placeOf(isLength ? *length->operand : *variable);
  if (!bound || !place || *bound > INT64_MAX - place->offset) {
    return false;
  }
  const auto choices = casesWhere(isMirrored ? mirrored(comparison.op) : comparison.op, *bound + place->offset, holds);
  // A string's cases tell only whether it is empty.
  const auto splitsTexts = [](Cases cases) { return cases.first > 1 || (cases.last > 0 && cases.last != INT64_MAX); };
  if (isLength && length->operandKind == OperandKind::String && llvm::any_of(choices, splitsTexts)) {
    return false;
  }
  keepCases(spaces, place->path, choices);
  return true;
}

void SpaceBuilder::narrowByChain(ArmSpaces& spaces, const BinaryExpr& chain, bool holds) {
  llvm::SmallVector<const Expr*, 4> operands;
  const Expr* left = &chain;
  for (const BinaryExpr* link = &chain; link && link->op == chain.op; link = dyn_cast<BinaryExpr>(left)) {
    operands.push_back(link->right);
    left = link->left;
  }
  operands.push_back(left);
  if ((chain.op == BinaryOperator::And) == holds) {
    for (const Expr* operand : operands) {
      narrow(spaces, *operand, holds);
    }
    return;
  }
  ArmSpaces either{{}, spaces.isCertain};
  for (const Expr* operand : operands) {
    ArmSpaces branch = spaces;
    narrow(branch, *operand, holds);
    either.alternatives.append(branch.alternatives);
    either.isCertain &= branch.isCertain;
  }
  if (either.alternatives.size() > maxAlternatives) {
    spaces.isCertain = false;
  } else {
    spaces = either;
  }
}

void SpaceBuilder::narrow(ArmSpaces& spaces, const Expr& guard, bool holds) {
  const Expr& bare = withoutAscriptions(guard);
  const auto* binary = dyn_cast<BinaryExpr>(&bare);
  if (const auto* literal = dyn_cast<LiteralExpr>(&bare)) {
    if ((literal->value.integer != 0) != holds) {
      spaces.alternatives.clear();
    }
  } else if (const auto* negation = dyn_cast<UnaryExpr>(&bare)) {
    narrow(spaces, *negation->operand, !holds);
  } else if (binary && (binary->op == BinaryOperator::And || binary->op == BinaryOperator::Or) &&
             depth_ < maxGuardDepth) {
    ++depth_;
    narrowByChain(spaces, *binary, holds);
    --depth_;
  } else if (const std::optional<Place> place = placeOf(bare)) {
    keepCases(spaces, place->path, holds ? Cases{1, 1} : Cases{0, 0});
  } else if (!binary || binary->op >= BinaryOperator::And || !narrowByComparison(spaces, *binary, holds)) {
    spaces.isCertain = false;
  }
}

ArmSpaces SpaceBuilder::build(const Pattern& pattern, const Expr* guard) {
  tracksPlaces_ = guard != nullptr;
  Path path;
  ArmSpaces spaces{{spaceOf(pattern, path)}};
  if (guard) {
    narrow(spaces, *guard, true);
    places_.clear();
  }
  return spaces;
}

} // namespace sigilc::check
