// The bodies of top-level declarations.
#include "check/declarations.h"

#include "check/body/checker.h"

namespace sigilc::check {
namespace {

/// What seeds a flag's rollout, so it must not change: `src::flags.NewCheckout`.
std::string flagId(const Constant& flag) {
  const modules::Module& module = *flag.module->source;
  if (!module.project) {
    return flag.name.str();
  }
  return (module.root == syntax::Root::Package ? "package::" : "src::") + module.path + "." + flag.name.str();
}

bool isWorldEntry(const Type* shape) {
  const Type* entry = shape->is(TypeKind::List) ? shape->element() : shape;
  return entry->is(TypeKind::Error) || (entry->decl && entry->decl->module->source->root == syntax::Root::World &&
                                        entry->decl->name.ends_with("Entry"));
}

} // namespace

const Expr* BodyChecker::checkClause(const syntax::Expr* written, llvm::StringRef who) {
  if (!written) {
    return nullptr;
  }
  inContract_ = true;
  const Expr* clause = check(*written, basic(TypeKind::Bool));
  inContract_ = false;
  requirePure(*clause, who);
  return clause;
}

Exprs BodyChecker::checkMeasure(const syntax::Expr* written) {
  if (!written) {
    return {};
  }
  const auto* tuple = llvm::dyn_cast<syntax::TupleExpr>(written);
  ExprList components;
  for (const syntax::Expr* component : tuple ? tuple->elements : llvm::ArrayRef(written)) {
    components.push_back(infer(*component));
    if (!fits(*components.back(), basic(TypeKind::Int))) {
      context_
          .error(Code::MeasureNotInFragment, component->range,
                 "a measure is an `Int`, not " + spell(components.back()->type))
          .help("`#x` measures a list, string or map");
    }
    requirePure(*components.back(), "a measure");
  }
  return arena_.copy(components);
}

void BodyChecker::checkFunction(Function& function, const syntax::FunctionDecl& written) {
  function.parameters = bindParameters(written.signature, function.type);
  function.contract.precondition = checkClause(written.precondition, "`requires`");
  function.contract.measure = checkMeasure(written.measure);
  if (written.postcondition) {
    const size_t depth = inScope_.size();
    function.contract.result = bind({"result", written.postcondition->range}, function.type->result());
    function.contract.postcondition = checkClause(written.postcondition, "`ensures`");
    leaveScope(depth);
  }
  declaredEffects_ = function.type->row;
  function.body = check(*written.body, function.type->result());
  checkEffects(*function.body, function.type->row, written.signature.effects, "`" + function.name + "`",
               &function == scope_.module->main);
  function.localCount = localCount_;
  finish();
}

const Expr* BodyChecker::checkFlag(const Constant& constant, const syntax::FeatureFlagDecl& written) {
  if (constant.type->is(TypeKind::Error)) {
    return failed(written.range);
  }
  const Expr* fallback = check(*written.defaultValue, constant.type->parts.front());
  const ExprList fields = {makeString(written.createdAt.range, written.createdAt.text), fallback,
                           makeString(written.name.range, arena_.save(flagId(constant)))};
  auto* node = make<RecordExpr>(written.range, constant.type, fields);
  node->fields = arena_.copy(fields);
  return node;
}

void BodyChecker::checkConstant(Constant& constant, const syntax::Decl& written) {
  const auto* flag = llvm::dyn_cast<syntax::FeatureFlagDecl>(&written);
  constant.value =
      flag ? checkFlag(constant, *flag) : check(*llvm::cast<syntax::ConstDecl>(written).value, constant.type);
  requirePure(*constant.value, flag ? "a flag's default" : "a constant");
  constant.localCount = localCount_;
  finish();
}

void BodyChecker::checkTest(Test& test, const syntax::TestDecl& written) {
  llvm::SmallVector<Binding, 4> world;
  for (const syntax::ConstDecl* entry : written.world) {
    const Type* type = resolver_.type(*entry->type);
    const Expr* value = check(*entry->value, type);
    requirePure(*value, "a world entry");
    if (!isWorldEntry(types_.shape(type))) {
      context_.error(Code::TypeError, entry->type->range, spell(type) + " is not a world entry")
          .help("a world clause holds entries from `†`, such as `c log=(†log.capture():†log.LogEntry)`");
    }
    auto* pattern = arena_.make<Pattern>();
    pattern->kind = PatternKind::Binding;
    pattern->range = entry->name.range;
    pattern->type = type;
    pattern->local = bind(entry->name, type);
    world.push_back({pattern, value});
  }
  test.world = arena_.copy(world);
  declaredEffects_ = test.effects;
  test.body = check(*written.body, basic(TypeKind::Bool));
  checkEffects(*test.body, test.effects, written.effects, "this test", true);
  test.localCount = localCount_;
  finish();
}

void BodyChecker::checkConstraint(TypeDecl& decl, const syntax::Expr& written) {
  if (!decl.definition) {
    context_.error(Code::TypeError, written.range, "a sum type cannot have a `where` clause")
        .help("refine the types that its variants hold instead");
    return;
  }
  decl.constraintValue = bind({"value", written.range}, decl.definition);
  decl.constraint = checkClause(&written, "a `where` clause");
  decl.constraintLocalCount = localCount_;
  finish();
}

void checkConstraints(Context& context, const ModuleScope& scope) {
  for (auto [decl, written] : scope.typeDecls) {
    if (written->constraint) {
      BodyChecker(context, scope, decl->generics).checkConstraint(*decl, *written->constraint);
    }
  }
}

void checkBodies(Context& context, const ModuleScope& scope) {
  for (auto [constant, written] : scope.constants) {
    BodyChecker(context, scope).checkConstant(*constant, *written);
  }
  for (auto [function, written] : scope.functions) {
    BodyChecker(context, scope, function->generics).checkFunction(*function, *written);
  }
  for (auto [test, written] : scope.tests) {
    BodyChecker(context, scope).checkTest(*test, *written);
  }
}

} // namespace sigilc::check
