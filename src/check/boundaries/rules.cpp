#include "check/boundaries/rules.h"

#include "check/flow/analysis.h"
#include "check/flow/crossings.h"
#include "check/resolver.h"

namespace sigilc::check {
namespace {

struct Rule {
  Range range;
  LabelSet labels;
  const Constant* boundary;
  syntax::RuleAction action;
  const Function* transform;
};

class RuleChecker {
public:
  RuleChecker(Context& context, LabelTable& table) : context_(context), types_(context.program.types), table_(table) {}

  void addRule(const ModuleScope& scope, const syntax::RuleDecl& written) {
    const size_t errors = context_.diagnostics.errorCount();
    Resolver resolver(context_, scope);
    Rule rule{written.range, {}, nullptr, written.action, nullptr};
    for (const syntax::QualifiedName& name : written.labels) {
      if (const Label* label = resolver.label(name)) {
        rule.labels.set(label->index);
      }
    }
    const Value boundary = resolver.value(written.boundary);
    if (const auto* constant = std::get_if<const Constant*>(&boundary);
        constant && isHandleType(types_.shape((*constant)->type))) {
      rule.boundary = *constant;
    } else if (declarationOf(boundary)) {
      context_.error(Code::InvalidRule, written.boundary.range,
                     quoted(written.boundary.name.text) + " is not a topology handle");
    }
    const Value transform = written.action == syntax::RuleAction::Through ? resolver.value(written.transform) : Value();
    if (const auto* function = std::get_if<const Function*>(&transform); function && (*function)->isTransform) {
      rule.transform = *function;
    } else if (declarationOf(transform)) {
      context_
          .error(Code::InvalidRule, written.transform.range,
                 quoted(written.transform.name.text) + " is not a transform")
          .help("declare it with `transform λ…`");
    }
    if (context_.diagnostics.errorCount() == errors) {
      rules_[rule.boundary].push_back(std::move(rule));
    }
  }

  /// Reports the flow unless the rules allow it.
  Diagnostic* checkCrossing(const flow::Arrival& arrival) {
    if (!arrival.target.boundary) {
      return &context_
                  .error(Code::LabelBoundary, arrival.target.handleRange,
                         "labelled data crosses here, so the handle must be named directly")
                  .help("write the constant, such as `•topology.auditLog`, so that its rules can be checked")
                  .note(arrival.range, "this is the labelled data");
    }
    // A transform combines its arguments, so each of them counts as having the labels of all.
    LabelSet labels = table_.getSet(arrival.token);
    for (unsigned index : arrival.transforms) {
      for (const Type* parameter : context_.program.functions[index]->type->parameters()) {
        labels |= table_.getHeldLabels(parameter);
      }
    }
    return applyRules(*arrival.target.boundary, labels, arrival);
  }

private:
  Diagnostic* applyRules(const Constant& boundary, const LabelSet& labels, const flow::Arrival& arrival) {
    const auto refuse = [&](const llvm::Twine& before, const llvm::Twine& after) -> Diagnostic& {
      return context_.error(Code::LabelBoundary, arrival.range,
                            quoted(boundary.name) + before + table_.spell(labels) + after);
    };
    std::vector<const Rule*> applying;
    for (const Rule& rule : rules_[&boundary]) {
      if (labels.contains(rule.labels)) {
        applying.push_back(&rule);
      }
    }
    if (applying.empty()) {
      return &refuse(" has no rule for ", "")
                  .help("add " + quoted("rule … for " + boundary.module->prefix + boundary.name + "=Allow()") +
                        ", or one with `Through(transform)`");
    }
    const Rule& first = *applying.front();
    const auto block =
        llvm::find_if(applying, [](const Rule* rule) { return rule->action == syntax::RuleAction::Block; });
    if (block != applying.end()) {
      return &refuse(" blocks ", "").note((*block)->range, "by this rule");
    }
    const auto rival = llvm::find_if(applying, [&](const Rule* rule) { return rule->transform != first.transform; });
    if (rival != applying.end()) {
      return &refuse(" has rules for ", " that disagree")
                  .note(first.range, "this rule applies")
                  .note((*rival)->range, "and so does this");
    }
    if (first.transform && !arrival.transforms.test(first.transform->index)) {
      return &refuse(" takes ", " only through " + quoted(first.transform->name))
                  .help("write " + quoted(first.transform->module->prefix + first.transform->name + "(…)") +
                        " around it")
                  .note(first.range, "by this rule");
    }
    return nullptr;
  }

  Context& context_;
  TypeStore& types_;
  LabelTable& table_;
  llvm::DenseMap<const Constant*, std::vector<Rule>> rules_;
};

} // namespace

void checkRules(Context& context, LabelTable& table) {
  RuleChecker checker(context, table);
  for (const ModuleScope& scope : context.scopes) {
    for (const auto* rule : scope.decls<syntax::RuleDecl>()) {
      checker.addRule(scope, *rule);
    }
  }
  if (!context.program.labels.empty()) {
    flow::followLabels(context, table, [&](const flow::Arrival& arrival) { return checker.checkCrossing(arrival); });
  }
}

} // namespace sigilc::check
