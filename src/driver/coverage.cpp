#include "driver/coverage.h"

#include "driver/compilation.h"
#include "driver/failure.h"
#include "driver/files.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace sigilc::driver {
namespace {

using namespace check;

std::pair<std::string, size_t> placeOf(const Function& function) {
  const modules::Module& module = *function.module->source;
  return {module.filePath, module.source->offsetOf(function.nameRange.begin)};
}

/// Rewrites bodies to call native::test.
class Instrumenter {
public:
  explicit Instrumenter(Program& program) : program_(program) {}

  void instrument(const Function& function, size_t point, bool returnsSum) {
    const Expr* body = returnsSum ? reportResult(function.body, function, point + 1) : function.body;
    auto* ignored = program_.arena.make<Pattern>();
    ignored->type = program_.types.basic(TypeKind::Unit);
    auto* block = nodeLike<BlockExpr>(*body, body->type);
    block->bindings = copy<Binding>({{ignored, call(*reached_, point, *body, {})}});
    block->result = body;
    const_cast<Function&>(function).body = block;
  }

private:
  template <class T>
  llvm::ArrayRef<T> copy(llvm::ArrayRef<T> items) {
    return program_.arena.copy(items);
  }

  template <class Node>
  Node* nodeLike(const Expr& model, const Type* type) {
    Node* node = program_.arena.make<Node>();
    node->range = model.range;
    node->effects = model.effects | reports_;
    node->type = type;
    return node;
  }

  /// `name:λ(Int)=>Unit`, or with `passesValue`, `name:λ[T](Int,owned T)=>T`.
  const ExternMember* declare(llvm::StringRef name, bool passesValue) {
    TypeStore& types = program_.types;
    const Type* result = passesValue ? types.parameter(0, "T") : types.basic(TypeKind::Unit);
    const size_t count = passesValue ? 2 : 1;
    auto* member = program_.arena.make<ExternMember>();
    member->name = name;
    member->module = &program_.modules.front();
    member->index = static_cast<unsigned>(program_.externs.size());
    member->provider = "test";
    member->generics.types = copy<llvm::StringRef>({"T"}).take_front(count - 1);
    member->type =
        types.function(copy<const Type*>({types.basic(TypeKind::Int), result}).take_front(count), reports_, result);
    member->ownedParameters = copy<bool>({false, true}).take_front(count);
    program_.externs.push_back(member);
    return member;
  }

  const Expr* call(const ExternMember& member, size_t point, const Expr& place, const Expr* value) {
    auto* number = nodeLike<LiteralExpr>(place, program_.types.basic(TypeKind::Int));
    number->value.integer = static_cast<int64_t>(point);
    GenericArguments generics;
    if (value)
      generics.types = copy<const Type*>({value->type});
    auto* callee = nodeLike<ExternExpr>(place, program_.types.substitute(member.type, generics));
    callee->member = &member;
    callee->arguments = generics;
    auto* node = nodeLike<CallExpr>(place, callee->type->result());
    node->callee = callee;
    node->arguments = copy<const Expr*>({number, value}).take_front(value ? 2 : 1);
    return node;
  }

  /// Wraps each expression in tail position, except calls of the function itself, so that its loops stay loops.
  const Expr* reportResult(const Expr* tail, const Function& function, size_t firstVariant) {
    const Expr& bare = withoutAscriptions(*tail);
    if (const auto* block = llvm::dyn_cast<BlockExpr>(&bare)) {
      auto* changed = program_.arena.make<BlockExpr>(*block);
      changed->result = reportResult(block->result, function, firstVariant);
      return changed;
    }
    if (const auto* match = llvm::dyn_cast<MatchExpr>(&bare)) {
      std::vector<Arm> arms = match->arms;
      for (Arm& arm : arms)
        arm.body = reportResult(arm.body, function, firstVariant);
      auto* changed = program_.arena.make<MatchExpr>(*match);
      changed->arms = copy<Arm>(arms);
      return changed;
    }
    if (calledFunction(bare) == &function || bare.type->is(TypeKind::Never))
      return tail;
    return call(*returned_, firstVariant, *tail, tail);
  }

  Program& program_;
  /// Any effect keeps the calls from being dropped as unused.
  EffectRow reports_ = EffectRow::of(Effect::Log);
  const ExternMember* reached_ = declare("reached", false);
  const ExternMember* returned_ = declare("returned", true);
};

} // namespace

Coverage::Coverage(const std::string& projectFolder, const Options& options) {
  std::vector<std::string> paths = findSources(joinPath(projectFolder, "src"));
  llvm::erase_if(paths, [](llvm::StringRef path) { return !path.ends_with(".lib.sigil"); });
  Compilation compilation(options);
  if (!compilation.load(paths) || !compilation.check())
    compilation.refuse();
  for (const Module* module : compilation.entries()) {
    const SourceFile& source = *module->source->source;
    for (const Function* function : module->functions) {
      if (function->isDerived)
        continue;
      const LineColumn location = source.lineColumn(function->range.begin);
      Target target{
          {source.path(), "coverage " + function->name.str(), location, TestStatus::Fail}, reached_.size(), {}};
      if (const Type* result = compilation.program().types.shape(function->type->result()); result->is(TypeKind::Sum))
        for (const Variant& variant : result->decl->variants)
          target.variants.push_back(variant.name.str());
      reached_.resize(reached_.size() + 1 + target.variants.size());
      targets_.emplace(placeOf(*function), std::move(target));
    }
  }
}

void Coverage::instrument(Program& program) const {
  Instrumenter instrumenter(program);
  for (const Function* function : program.functions)
    if (const auto found = targets_.find(placeOf(*function)); found != targets_.end())
      instrumenter.instrument(*function, found->second.point, !found->second.variants.empty());
}

void Coverage::addReached(llvm::StringRef lines) {
  for (const llvm::StringRef line : llvm::split(lines, '\n'))
    if (size_t point = 0; !line.getAsInteger(10, point) && point < reached_.size())
      reached_[point] = true;
}

std::vector<TestResult> Coverage::shortfalls() const {
  std::vector<TestResult> results;
  for (const auto& [place, target] : targets_) {
    std::vector<std::string> unseen;
    for (size_t index = 0; index < target.variants.size(); ++index)
      if (!reached_[target.point + 1 + index])
        unseen.push_back(target.variants[index]);
    if (reached_[target.point] && unseen.empty())
      continue;
    const std::string name = "`" + llvm::StringRef(target.result.name).split(' ').second.str() + "`";
    results.push_back(target.result);
    results.back().failure = reached_[target.point] ? "no test makes " + name + " return " + llvm::join(unseen, " or ")
                                                    : "no test calls " + name;
  }
  return results;
}

} // namespace sigilc::driver
