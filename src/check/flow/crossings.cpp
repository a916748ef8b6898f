#include "check/flow/crossings.h"

#include "modules/modules.h"

#include <llvm/ADT/STLExtras.h>

namespace sigilc::check {
namespace {

struct HandlePosition {
  size_t parameter;
  /// If the parameter is a request record.
  std::optional<size_t> field;
};

std::optional<HandlePosition> findHandlePosition(TypeStore& types, const Function& function) {
  if (function.module->source->root != syntax::Root::Stdlib || function.type->row.empty()) {
    return std::nullopt;
  }
  const auto isHandle = [&](const Type* type) { return isHandleType(types.shape(type)); };
  for (auto [index, parameter] : llvm::enumerate(function.type->parameters())) {
    const Type* shape = types.shape(parameter);
    if (isHandle(shape)) {
      return HandlePosition{index, std::nullopt};
    }
    if (const auto* field = llvm::find_if(shape->parts, isHandle);
        shape->is(TypeKind::Record) && field != shape->parts.end()) {
      return HandlePosition{index, field - shape->parts.begin()};
    }
  }
  return std::nullopt;
}

} // namespace

bool isHandleType(const Type* shape) {
  const modules::Module* source = shape->is(TypeKind::Sum) ? shape->decl->module->source : nullptr;
  return source && source->root == syntax::Root::Stdlib && source->path == "topology" &&
         shape->decl->name != "Environment";
}

bool isCrossing(TypeStore& types, const Function& function) { return findHandlePosition(types, function).has_value(); }

const Expr* findCrossingHandle(TypeStore& types, const Expr& expr) {
  const Function* function = calledFunction(expr);
  const std::optional<HandlePosition> position = function ? findHandlePosition(types, *function) : std::nullopt;
  if (!position) {
    return nullptr;
  }
  const Expr* argument = llvm::cast<CallExpr>(expr).arguments[position->parameter];
  const auto* request = llvm::dyn_cast<RecordExpr>(&withoutAscriptions(*argument));
  return request && position->field ? request->fields[*position->field] : argument;
}

} // namespace sigilc::check
