// What the lowering of all functions shares: the types, instances and natives made so far.
#pragma once

#include "ir/lower/lower.h"

#include <llvm/ADT/DenseMap.h>

#include <set>

namespace sigilc::ir {

/// The arguments of one instance of a generic declaration.
struct Instantiation {
  std::vector<const check::Type*> types; // erased
  std::vector<check::EffectRow> effects;

  check::GenericArguments arguments() const { return {types, effects}; }
};

class LoweringContext {
public:
  /// A function that has been named, and whose body is still to be lowered.
  struct Pending {
    Function* target;
    const check::Function* function;
    const check::Constant* constant;
    Instantiation instantiation;
  };

  LoweringContext(const check::Program& checked, Program& program, const SourceManager& sources,
                  Diagnostics& diagnostics);

  const check::Program& checked;
  Program& program;
  std::vector<Pending> pending;

  const Type* basic(TypeKind kind) { return program.types.get(kind); }
  /// `type` holds no type parameter; `use` is blamed if it unfolds without end.
  const Type* lower(const check::Type* type, Range use);
  Position positionOf(Range range);

  Function& instanceOf(const check::Function& function, Instantiation instantiation, Range use);
  Function& instanceOf(const check::Constant& constant);
  /// A function that belongs to `declaration`, with neither parameters nor body yet.
  Function& declare(const check::Declaration& declaration);

  const Native& nativeFor(const check::ExternMember& member, const Instantiation& instantiation, Range use);
  /// A function of the runtime that no extern declares. It only reads its arguments, if any.
  Native& runtimeFunction(std::string module, std::string name, const std::vector<Expr>& arguments);

  bool failed() const { return diagnostics_.hasErrors(); }

private:
  const Type* lowerErased(const check::Type* type, Range use);
  void defineRecord(Type& record, const check::Type* type, Range use);
  void defineSum(Type& sum, const check::Type* type, Range use);
  std::vector<const Type*> lowerAll(llvm::ArrayRef<const check::Type*> types, Range use);
  /// Stops unfolding once an error is known.
  const Type* lowerField(const check::Type* type, Range use);
  void reportEndlessCopies(Range use);

  const SourceManager& sources_;
  Diagnostics& diagnostics_;
  llvm::DenseMap<const check::Type*, const Type*> types_;
  llvm::DenseMap<const sigilc::SourceFile*, unsigned> files_;
  using InstanceKey = std::tuple<const check::Declaration*, std::vector<const check::Type*>, std::vector<Effects>>;
  std::map<InstanceKey, Function*> instances_;
  std::map<InstanceKey, const Native*> natives_;
  std::set<std::pair<const check::Module*, llvm::StringRef>> declaredBridges_;
  unsigned genericInstances_ = 0;
};

} // namespace sigilc::ir
