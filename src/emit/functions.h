// Writes one function or constant.
#pragma once

#include "emit/expressions.h"

#include <llvm/ADT/DenseMap.h>

namespace sigilc::emit {

class FunctionWriter {
public:
  FunctionWriter(Symbols& symbols, const ir::Function& function, bool isStatic, bool lineDirectives);

  /// What others need in order to use it.
  std::string declaration();
  std::string definition();

private:
  // functions.cpp
  void survey();
  void surveyRepeat(const ir::Expr& call);
  std::string head();
  std::vector<Doc> definedParameters();
  void writeBody();
  void writeConstantBody(const std::string& type);

  // statements.cpp
  void writeBlock(const ir::Block& block);
  void writeStatements(const ir::Block& block);
  void writeStatement(const ir::Stmt& stmt);
  void mark(ir::Position position);
  std::string declaredType(ir::VarId var);
  void writeLet(const ir::Stmt& stmt);
  void writeDiscarded(const ir::Expr& value);
  const ir::Expr* fieldTakenFrom(ir::VarId var, const ir::Expr& value) const;
  void writeAssignment(ir::VarId var, const ir::Expr& value);
  void writeStore(const ir::Stmt& stmt);
  void writeForEach(const ir::Stmt& stmt);
  void writeReturn(const ir::Expr& value);
  void writeRepeat(const ir::Stmt& stmt);
  bool dependsOn(const ir::Expr& expr, ir::VarId parameter) const;

  // branches.cpp
  void writeBranch(llvm::ArrayRef<ir::Arm> arms);
  void writeSwitch(llvm::ArrayRef<ir::Arm> arms);
  void writeCase(llvm::ArrayRef<const ir::Arm*> arms);
  void writeStandaloneArm(const ir::Arm& arm, const std::optional<ir::Expr>& test, const std::string& exit);
  void writeChain(llvm::ArrayRef<ir::Arm> arms);

  LocalName& local(ir::VarId var) { return locals_[static_cast<unsigned>(var)]; }
  const std::string& declare(ir::VarId var) { return local(var).identifier = scope_.claim(function_[var].name); }
  const std::string& typeOf(ir::VarId var) { return symbols_.types.spell(*function_[var].type); }
  const char* ifUnread(ir::VarId var) const {
    return reads_[static_cast<unsigned>(var)] == 0 ? "[[maybe_unused]] " : "";
  }

  Symbols& symbols_;
  const ir::Function& function_;
  bool isStatic_;
  bool lineDirectives_;
  std::vector<LocalName> locals_;
  std::vector<unsigned> reads_;
  std::vector<bool> isChanged_;
  /// Counted parameters that a loop rebinds, and the locals that stand for them.
  llvm::DenseSet<unsigned> rebound_;
  /// The field that each alias so far stands for, if it is one.
  llvm::DenseMap<unsigned, const ir::Expr*> aliasedFields_;
  std::vector<std::string> loopState_;
  ExpressionWriter writer_;
  NameScope scope_;
  Code code_;
  unsigned valuesMade_ = 0;
  bool loops_ = false;
};

} // namespace sigilc::emit
