// That no conversion between types drops a label.
#include "check/boundaries/boundaries.h"
#include "check/boundaries/conversions.h"
#include "check/boundaries/rules.h"
#include "check/solver.h"

namespace sigilc::check {
namespace {

class ConversionChecker {
public:
  ConversionChecker(Context& context, LabelTable& table)
      : context_(context), types_(context.program.types), table_(table) {}

  void checkBody(const Expr& body, const Type* type) {
    checkConversion({body.range, body.type, type});
    checkTree(body);
  }

private:
  /// What a `from` loses by becoming a `to`, which lies in something that has the `outer` labels.
  LabelSet findDropped(const Type* from, const Type* to, LabelSet outer) {
    LabelSet lost = table_.getHeldLabels(from) - table_.getHeldLabels(to) - outer;
    for (const Type* named = to; named->decl; named = types_.unfold(named)) {
      table_.addWithImplied(named->decl->labels, outer);
      if (!named->is(TypeKind::Named)) {
        break;
      }
    }
    if (Solver(types_).align(from, to) && from != to) {
      for (size_t part = 0; part < to->parts.size(); ++part) {
        const Variance variance = varianceOf(to, part);
        lost |=
            variance == Variance::Contravariant ? LabelSet() : findDropped(from->parts[part], to->parts[part], outer);
        lost |= variance == Variance::Covariant ? LabelSet() : findDropped(to->parts[part], from->parts[part], {});
      }
    }
    return lost;
  }

  void checkConversion(const Conversion& conversion) {
    const LabelSet lost =
        conversion.from == conversion.to ? LabelSet() : findDropped(conversion.from, conversion.to, {});
    if (!lost.empty()) {
      context_
          .error(Code::LabelDropped, conversion.range,
                 "using " + quoted(toString(conversion.from)) + " as " + quoted(toString(conversion.to)) +
                     " would drop " + table_.spell(lost))
          .help("keep the labelled type, or pass the value through a `transform`");
    }
  }

  void checkTree(const Expr& root) {
    forEachExprWhile(root, [&](const Expr& expr) {
      if (findCrossingHandle(types_, expr)) {
        checkPayloads(llvm::cast<CallExpr>(expr).arguments);
        return false;
      }
      forEachConversion(types_, expr, [&](const Conversion& conversion) { checkConversion(conversion); });
      return true;
    });
  }

  /// On its way into a crossing, data may pass through literals, operators and pure library calls. The rules judge it.
  void checkPayloads(Exprs arguments) {
    for (const Expr* argument : arguments) {
      forEachExprWhile(*argument, [&](const Expr& expr) {
        const bool isExempt = table_.getHeldLabels(expr.type).empty() && passesDataOn(expr);
        if (!isExempt) {
          checkTree(expr);
        }
        return isExempt;
      });
    }
  }

  bool passesDataOn(const Expr& expr) {
    if (const Function* function = calledFunction(expr)) {
      return function->module->isLibrary && expr.effects.empty();
    }
    return !llvm::isa<CallExpr, FieldExpr, LambdaExpr, UnaryExpr, RegionExpr, UsingExpr, BlockExpr, MatchExpr>(expr) &&
           !types_.shape(expr.type)->is(TypeKind::Bool);
  }

  Context& context_;
  TypeStore& types_;
  LabelTable& table_;
};

} // namespace

void checkLabels(Context& context) {
  LabelTable table(context.program);
  ConversionChecker checker(context, table);
  for (const Module& module : context.program.modules) {
    if (context.isSoundUserCode(module) && !context.program.labels.empty()) {
      forEachBody(module, [&](const Expr& body, const Type* type, const Function* function) {
        if (!function || !(function->isDerived || function->isTransform)) {
          checker.checkBody(body, type);
        }
      });
    }
  }
  checkRules(context, table);
}

} // namespace sigilc::check
