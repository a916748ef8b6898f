#pragma once

#include "check/resolver.h"
#include "check/solver.h"

#include <llvm/ADT/DenseSet.h>

namespace sigilc::check {

using ExprList = llvm::SmallVector<const Expr*, 6>;

/// The type that the context wants. A required one is checked where the mismatch lies, deep in a literal or arm. A
/// mere hint, which may have Error for what is not known, only guides inference.
struct Expectation {
  const Type* type = nullptr;
  bool isRequired = false;

  Expectation part(const Type* inner) const { return {inner, isRequired}; }
  Expectation asHint() const { return {type, false}; }
};

/// Checks the expressions of one top-level declaration, and builds their typed tree.
class BodyChecker {
public:
  BodyChecker(Context& context, const ModuleScope& scope, Generics generics = {});

  // declarations.cpp
  void checkFunction(Function& function, const syntax::FunctionDecl& written);
  void checkConstant(Constant& constant, const syntax::Decl& written);
  void checkTest(Test& test, const syntax::TestDecl& written);
  void checkConstraint(TypeDecl& decl, const syntax::Expr& written);

private:
  /// An argument as written, or the checked left side of `|>`.
  struct Argument {
    const syntax::Expr* written = nullptr;
    const Expr* checked = nullptr;
  };

  /// What a call calls: a declaration, or else a function value.
  struct Callee {
    Range range;
    Value value;
    const Expr* expr = nullptr;
    const Type* type = nullptr;
    Generics generics;
  };

  /// The type of several expressions that meet: the arms of a match, the items of a list.
  struct Meeting {
    Expectation expected;
    llvm::StringRef what;
    Code code = Code::TypeError;
    const Type* joined = nullptr;
    Range first = {};
  };

  // checker.cpp
  const Expr* infer(const syntax::Expr& written, Expectation expected = {});
  const Expr* inferForm(const syntax::Expr& written, Expectation expected);
  const Expr* check(const syntax::Expr& written, const Type* type) { return infer(written, {type, true}); }
  bool fits(const Expr& expr, const Type* type);
  /// Reports a mismatch, and gives that error.
  Diagnostic* require(const Expr& expr, const Type* type);
  const Expr* meet(Meeting& meeting, const syntax::Expr& written);
  void addToMeeting(Meeting& meeting, const Type* type, Range range);
  /// The expected type's shape, if it is of this kind.
  const Type* expectedShape(Expectation expected, TypeKind kind);
  Local* bind(const syntax::Name& name, const Type* type);
  Local* makeLocal(llvm::StringRef name, Range range, const Type* type);
  void leaveScope(size_t depth);
  /// Settles every type, then checks what needs settled types.
  void finish();
  size_t flaws() const { return context_.diagnostics.errorCount() + brokenPatterns_; }
  const Expr* failed(Range range) { return make<LiteralExpr>(range, basic(TypeKind::Error)); }
  const Type* basic(TypeKind kind) const { return types_.basic(kind); }
  bool has(const Expr& expr, TypeKind kind) { return solver_.shape(expr.type)->is(kind); }
  std::string spell(const Type* type);
  std::string spell(EffectRow row) const;
  std::string excerpt(Range range) const;

  void track(const Type*& slot) {
    if (slot->has(Type::HasVariable)) {
      unsettled_.push_back(&slot);
    }
  }

  /// A node whose effects are those of `children`.
  template <class Node>
  Node* make(Range range, const Type* type, Exprs children = {}) {
    auto* node = arena_.make<Node>();
    node->range = range;
    node->type = context_.withinLimits(type, range);
    track(node->type);
    for (const Expr* child : children) {
      node->effects |= child ? child->effects : EffectRow();
    }
    return node;
  }

  // literals.cpp
  std::pair<const Type*, Literal> literalOf(const syntax::Literal& written) const;
  const Expr* makeString(Range range, llvm::StringRef text);
  const Expr* inferLiteral(const syntax::LiteralExpr& written);
  /// The type of what met: the hint if nothing that returns did.
  const Type* memberType(const Meeting& meeting);
  const Expr* inferMember(const syntax::Expr& written, Expectation expected, TypeList& types);
  const Expr* inferList(const syntax::ListExpr& written, Expectation expected);
  const Expr* inferMap(const syntax::MapExpr& written, Expectation expected);
  const Expr* inferTuple(const syntax::TupleExpr& written, Expectation expected);
  const Expr* inferRecord(const syntax::RecordExpr& written, Expectation expected);
  void reportWrongFields(Range range, llvm::ArrayRef<syntax::Name> written, const Type* type, llvm::StringRef what);
  void reportUnknownField(const syntax::Name& field, const Type* type, llvm::ArrayRef<llvm::StringRef> candidates);
  const Expr* inferField(const syntax::FieldExpr& written);
  const Expr* inferIndex(const syntax::IndexExpr& written);

  // calls.cpp
  /// What a name or an extern's member stands for; nothing for any other expression.
  std::optional<Value> reference(const syntax::Expr& written, const Type* wanted);
  const Expr* inferReference(Range range, const Value& value, Expectation expected);
  Callee calleeOf(Range range, const Value& value);
  const Expr* inferCall(Range range, const syntax::Expr& written, llvm::ArrayRef<Argument> arguments,
                        Expectation expected);
  bool isCallable(const Callee& callee, Range range, size_t argumentCount);
  std::string signatureHelp(const Callee& callee);
  const Expr* makeCall(Range range, const Callee& callee, const GenericArguments& generics, Exprs arguments);
  const Expr* makeFunctionName(Range range, const Function& function, const GenericArguments& generics);
  const Expr* wrapInLambda(const Callee& callee, const GenericArguments& generics);
  void keep(GenericArguments& slot, const GenericArguments& generics);
  const Expr* makeLocalName(Range range, Local& local);

  // host_externs.cpp
  std::optional<Value> externReference(const syntax::FieldExpr& written);
  const ExternScope* externNamed(const syntax::Expr& written) const;
  /// Its result has no type in JavaScript, and programs write `console.log(x)()` to print and then give `()`.
  bool isUntypedConsoleCall(const syntax::Expr& written) const;
  const Function* hostFunction(const HostMember& member, Range range);
  const Type* hostType(const HostMember& member, Range range);
  const Expr* makeHostCall(Range range, const Callee& callee, Exprs arguments);
  const Expr* readEnvironment(Range range, llvm::StringRef name);

  // operators.cpp
  const Expr* inferUnary(const syntax::UnaryExpr& written);
  const Expr* inferChain(const syntax::ChainExpr& written, Expectation expected);
  const Expr* inferLink(const Expr& left, const syntax::ChainLink& link, Expectation expected);
  const Expr* inferNumeric(BinaryOperator op, const Expr& left, const syntax::ChainLink& link);
  const Expr* inferEquality(BinaryOperator op, const Expr& left, const syntax::ChainLink& link);
  const Expr* inferListConcat(const Expr& left, const syntax::ChainLink& link, Expectation expected);
  const Expr* inferUniform(BinaryOperator op, TypeKind kind, const Expr& left, const syntax::ChainLink& link);
  const Expr* inferListOperation(ListOperator op, const Expr& list, const syntax::ChainLink& link);
  const Expr* makeBinary(BinaryOperator op, Range opRange, const Type* operands, const Type* type, const Expr& left,
                         const Expr& right);
  /// The element type of a list; anything else is reported with `code`.
  const Type* elementOf(const Expr& list, llvm::StringRef user, Code code = Code::TypeError);
  /// Checks a function that will be called with these types, and gives its shape, or null after an error.
  const Type* callbackShape(const Expr& function, llvm::ArrayRef<const Type*> arguments, llvm::StringRef user,
                            Code code = Code::TypeError);
  void requirePureCallback(const Expr& function, const Type* shape, llvm::StringRef user, Code code);
  const Expr* inferStateTest(const syntax::ChainExpr& written);
  const TypeDecl* protocolTypeOf(const Type* type);

  // control.cpp
  const Expr* inferLambda(const syntax::LambdaExpr& written);
  llvm::ArrayRef<const Local*> bindParameters(const syntax::Signature& signature, const Type* type);
  const Expr* inferAscription(const syntax::AscriptionExpr& written);
  const Expr* inferBlock(const syntax::LetExpr& written, Expectation expected);
  const Expr* inferMatch(const syntax::MatchExpr& written, Expectation expected);
  const Expr* inferUsing(const syntax::UsingExpr& written, Expectation expected);
  void refuseNever(const Expr& value, Range following);
  void refuseOwned(const Expr& value, llvm::StringRef how);

  // patterns.cpp
  const Pattern* checkPattern(const syntax::Pattern& written, const Type* type);
  void checkConstructorPattern(Pattern& pattern, const syntax::ConstructorPattern& written);
  void checkRecordPattern(Pattern& pattern, const syntax::RecordPattern& written);
  void checkParts(Pattern& pattern, llvm::ArrayRef<const syntax::Pattern*> written, llvm::ArrayRef<const Type*> types);
  void checkListPattern(Pattern& pattern, const syntax::ListPattern& written);
  /// The shape of the pattern's type if the pattern suits it, else null. `makeForm` gives the pattern's own type.
  const Type* patternShape(const Pattern& pattern, llvm::function_ref<bool(const Type*)> isAlike,
                           llvm::function_ref<const Type*()> makeForm);
  const Variant* chooseVariant(const Variant* found, const syntax::QualifiedName& name, const Type* wanted);
  TypeList freshTypes(size_t count);

  // regions.cpp
  const Expr* inferRegion(const syntax::RegionExpr& written, Expectation expected);
  void checkWidth(RegionExpr& region, const syntax::Expr& written);
  void checkPolicy(RegionExpr& region, const syntax::RecordExpr& written, const Type* errorType);
  const Expr* checkPolicyField(const syntax::FieldValue& field, const Type* payload);
  void checkPolicyLiterals(const RegionExpr& region);
  void checkStopOn(RegionExpr& region, const syntax::Expr& written, const Type* errorType);
  Spawn checkSpawn(const syntax::Spawn& written, Meeting& results, EffectRow& effects);

  // effects.cpp
  /// Holds a body to the row that `who` declares.
  void checkEffects(const Expr& body, EffectRow declared, llvm::ArrayRef<syntax::Name> written, const llvm::Twine& who,
                    bool isEntry = false);
  void requirePure(const Expr& expr, llvm::StringRef who);
  EffectRow chooseDisposalEffect(const Type* resource);
  std::string describeSource(const Expr& source) const;
  /// Visits the functions that first bring each effect of `row` into `root`.
  void forEachSource(const Expr& root, EffectRow row, llvm::function_ref<void(const Expr&, EffectRow)> visit);

  // declarations.cpp
  const Expr* checkClause(const syntax::Expr* written, llvm::StringRef who);
  Exprs checkMeasure(const syntax::Expr* written);
  const Expr* checkFlag(const Constant& constant, const syntax::FeatureFlagDecl& written);

  Context& context_;
  const ModuleScope& scope_;
  Arena& arena_;
  TypeStore& types_;
  Resolver resolver_;
  Solver solver_;
  bool inContract_ = false;
  /// Something here has the type Error, so it may do more than the tree shows.
  bool isIncomplete_ = false;
  /// Counts patterns whose type is Error; coverage means nothing for them.
  size_t brokenPatterns_ = 0;

  unsigned localCount_ = 0;
  llvm::SmallDenseMap<llvm::StringRef, Local*, 16> visible_;
  llvm::SmallVector<Local*, 16> inScope_;
  llvm::SmallVector<Local*, 16> hidden_; // what each of inScope_ wrongly shadows, or null

  llvm::SmallVector<const Type**, 16> unsettled_;
  llvm::SmallVector<GenericArguments*, 4> unsettledGenerics_;
  llvm::SmallVector<const MatchExpr*, 4> matches_;
  llvm::SmallVector<const Pattern*, 0> destructurings_;
  llvm::SmallDenseSet<const Local*, 2> resources_; // what each `using` binds
  /// Of the innermost function, lambda or test.
  EffectRow declaredEffects_;
};

} // namespace sigilc::check
