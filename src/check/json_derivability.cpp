#include "check/json_derivability.h"

#include "check/context.h"

#include <llvm/ADT/STLExtras.h>

namespace sigilc::check {

bool isJsonWrapper(const TypeDecl& sum) {
  return sum.variants.size() == 1 && sum.variants[0].payload.size() == 1 && sum.variants[0].name == sum.name;
}

std::optional<JsonObstacle> JsonDerivability::obstacleTo(const Type* type) {
  if (!type->decl || !type->parts.empty()) {
    return JsonObstacle{type, "it is not a named type without parameters"};
  }
  obstacle_.reset();
  visit(type);
  return obstacle_;
}

bool JsonDerivability::refuse(const Type* type, llvm::StringRef why) {
  obstacle_ = {type, why};
  return false;
}

bool JsonDerivability::visit(const Type* type) {
  if (obstacle_) {
    return false;
  }
  switch (type->kind) {
  case TypeKind::Bool:
  case TypeKind::Int:
  case TypeKind::Float:
  case TypeKind::String: return false;
  case TypeKind::List:
  case TypeKind::Map:
  case TypeKind::Named:
  case TypeKind::Sum: break;
  default: return refuse(type, "JSON has no such values");
  }
  if (auto found = supported_.find(type); found != supported_.end()) {
    return found->second;
  }
  if (llvm::is_contained(open_, type) || open_.size() == maxTypeDepth) {
    return refuse(type, "it is recursive");
  }
  open_.push_back(type);
  const bool mayBeNull = visitParts(type);
  open_.pop_back();
  if (!obstacle_) {
    supported_[type] = mayBeNull;
  }
  return mayBeNull;
}

bool JsonDerivability::visitParts(const Type* type) {
  TypeStore& types = program_.types;
  if (type->is(TypeKind::Map) && (!types.shape(type->key())->is(TypeKind::String) || types.isRefined(type->key()))) {
    return refuse(type, "the keys of an object are plain strings");
  }
  if (type->is(TypeKind::List) || type->is(TypeKind::Map)) {
    visit(type->parts.back());
    return false;
  }
  if (type->decl == program_.option) {
    return visit(type->element()) && !obstacle_ ? refuse(type, "`null` would stand for two values") : true;
  }
  if (type->is(TypeKind::Sum)) {
    return type->decl->form == TypeForm::Opaque ? refuse(type, "it is opaque") : visitVariants(type);
  }
  const Type* definition = types.unfold(type);
  if (!definition->is(TypeKind::Record)) {
    return visit(definition);
  }
  for (const Type* field : definition->parts) {
    visit(field);
  }
  return false;
}

bool JsonDerivability::visitVariants(const Type* sum) {
  bool payloadMayBeNull = false;
  for (const Variant& variant : sum->decl->variants) {
    for (const Type* payload : variant.payload) {
      payloadMayBeNull |= visit(program_.types.substitute(payload, {sum->parts, {}}));
    }
  }
  return payloadMayBeNull && isJsonWrapper(*sum->decl);
}

} // namespace sigilc::check
