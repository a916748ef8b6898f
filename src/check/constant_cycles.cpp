#include "base/components.h"
#include "check/declarations.h"

namespace sigilc::check {
namespace {

/// Who needs whom within one module; imports cannot be cyclic. A constant has two nodes: computing its value, and
/// using that value, which may call the functions in it. So a table of functions may name itself through them.
class NeedGraph {
public:
  explicit NeedGraph(const Module& module)
      : module_(module), edges_(2 * module.constants.size() + module.functions.size()) {
    for (const Constant* constant : module.constants) {
      addComputation(*constant);
      edges_[use(*constant)].push_back(computation(*constant));
      addUses(use(*constant), *constant->value);
    }
    for (const Function* function : module.functions) {
      addUses(call(*function), *function->body);
    }
  }

  const Adjacency& edges() const { return edges_; }

  const Declaration& declarationAt(unsigned node) const {
    const size_t constants = module_.constants.size();
    if (node < 2 * constants) {
      return *module_.constants[node % constants];
    }
    return *module_.functions[node - 2 * constants];
  }

private:
  unsigned computation(const Constant& constant) const { return constant.index - module_.constants.front()->index; }
  unsigned use(const Constant& constant) const { return module_.constants.size() + computation(constant); }
  unsigned call(const Function& function) const {
    return 2 * module_.constants.size() + function.index - module_.functions.front()->index;
  }

  const Constant* ownConstant(const Expr& expr) const {
    const auto* name = llvm::dyn_cast<ConstantExpr>(&expr);
    return name && name->constant->module == &module_ ? name->constant : nullptr;
  }

  void addUses(unsigned node, const Expr& root) {
    forEachExpr(root, [&](const Expr& expr) {
      if (const Constant* constant = ownConstant(expr)) {
        edges_[node].push_back(use(*constant));
      } else if (const auto* name = llvm::dyn_cast<FunctionExpr>(&expr); name && name->function->module == &module_) {
        edges_[node].push_back(call(*name->function));
      }
    });
  }

  void addComputation(const Constant& constant) {
    bool calls = false;
    forEachExprWhile(*constant.value, [&](const Expr& expr) {
      calls |= llvm::isa<CallExpr, ListOperationExpr>(expr);
      if (const Constant* other = ownConstant(expr)) {
        edges_[computation(constant)].push_back(computation(*other));
      }
      return !llvm::isa<LambdaExpr>(expr);
    });
    if (calls) {
      addUses(computation(constant), *constant.value);
    }
  }

  const Module& module_;
  Adjacency edges_;
};

} // namespace

void checkConstantCycles(Context& context, const Module& module) {
  if (module.constants.empty()) {
    return;
  }
  const NeedGraph graph(module);
  for (const Component& component : findComponents(graph.edges())) {
    if (!component.hasCycle || component.nodes.front() >= module.constants.size()) {
      continue;
    }
    const Declaration& constant = graph.declarationAt(component.nodes.front());
    Diagnostic& error = context.error(Code::CyclicDefinition, constant.nameRange,
                                      "the constant " + quoted(constant.name) + " needs its own value");
    if (const Declaration& other = graph.declarationAt(component.nodes.back()); &other != &constant) {
      error.note(other.nameRange, "the cycle goes through " + quoted(other.name));
    }
  }
}

} // namespace sigilc::check
