#include "check/proof/structural.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

namespace sigilc::check {
namespace {

using llvm::dyn_cast;

class PartFinder {
public:
  explicit PartFinder(const Function& function) : function_(function) {}

  bool isSelf(const Expr* expr) const {
    const auto* name = dyn_cast<FunctionExpr>(expr);
    return name && name->function == &function_;
  }

  void noteParts(const MatchExpr& match) {
    if (!isWhole(match.subject) && !isPart(match.subject)) {
      return;
    }
    for (const Arm& arm : match.arms) {
      if (!arm.pattern->local) {
        forEachBoundLocal(*arm.pattern, [&](const Local& local) { parts_.insert(&local); });
      }
    }
  }

  /// How often `expr` hands the function to something that can apply it only to parts.
  size_t safeUsesIn(const Expr& expr) const {
    if (const auto* operation = dyn_cast<ListOperationExpr>(&expr)) {
      return isSelf(operation->function) && (isPart(operation->list) || isWhole(operation->list)) ? 1 : 0;
    }
    const Function* callee = calledFunction(expr);
    if (!callee || !callee->module->isLibrary) {
      return 0;
    }
    // A generic function has no value of its type parameter but those in its arguments, and those that the callback
    // returns.
    size_t uses = 0;
    for (auto [parameter, argument] : llvm::zip(callee->type->parameters(), llvm::cast<CallExpr>(expr).arguments)) {
      if (isSelf(argument) && takesParameterOnly(parameter)) {
        ++uses;
      } else if (!isPart(argument)) {
        return 0;
      }
    }
    return uses;
  }

private:
  static bool mentions(const Type* type, const Type* part) {
    return type == part || llvm::any_of(type->parts, [&](const Type* inner) { return mentions(inner, part); });
  }

  static bool takesParameterOnly(const Type* callback) {
    return callback->is(TypeKind::Function) && callback->parts[0]->is(TypeKind::Parameter) &&
           !mentions(callback->result(), callback->parts[0]);
  }

  bool isWhole(const Expr* expr) const {
    const auto* name = dyn_cast<LocalExpr>(expr);
    return name && name->local == function_.parameters.front();
  }

  bool isPart(const Expr* expr) const {
    if (const auto* field = dyn_cast<FieldExpr>(expr)) {
      return isWhole(field->record) || isPart(field->record);
    }
    const auto* name = dyn_cast<LocalExpr>(expr);
    return name && parts_.contains(name->local);
  }

  const Function& function_;
  llvm::DenseSet<const Local*> parts_;
};

} // namespace

bool mapsOverOwnParts(const Function& function) {
  if (function.parameters.size() != 1) {
    return false;
  }
  PartFinder finder(function);
  size_t uses = 0;
  size_t safeUses = 0;
  forEachExpr(*function.body, [&](const Expr& expr) {
    if (const auto* match = dyn_cast<MatchExpr>(&expr)) {
      finder.noteParts(*match);
    }
    uses += finder.isSelf(&expr) ? 1 : 0;
    safeUses += finder.safeUsesIn(expr);
  });
  return uses == safeUses;
}

} // namespace sigilc::check
