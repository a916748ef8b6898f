// Spells the expressions of one function.
#pragma once

#include "emit/symbols.h"

namespace sigilc::emit {

/// What a variable is called in C++.
struct LocalName {
  std::string identifier;
  /// A borrowed parameter that a loop rebinds.
  bool isPointer = false;
  /// For a pointer: the variable that keeps its target alive, when the caller does not.
  std::string holder;
};

class ExpressionWriter {
public:
  ExpressionWriter(Symbols& symbols, const ir::Function& function, const std::vector<LocalName>& locals)
      : symbols_(symbols), function_(function), locals_(locals) {}

  /// An expression that converts to the value's type, for where C++ knows that type.
  Doc loose(const ir::Expr& expr);
  /// An expression of the value's very type.
  Doc exact(const ir::Expr& expr);
  /// The expression without its `co_await`.
  Doc awaited(const ir::Expr& expr);
  std::vector<Doc> looseOperands(const ir::Expr& expr, std::size_t from = 0);
  /// `object.` or `object->`.
  Doc member(const ir::Expr& object);

private:
  /// Parenthesised unless it binds more tightly than `parent`.
  Doc operand(const ir::Expr& expr, const ir::Expr& parent);
  Doc literal(const ir::Expr& expr);
  Doc reference(const ir::Expr& expr);
  Doc field(const ir::Expr& expr);
  Doc arithmetic(const ir::Expr& expr);
  Doc comparison(const ir::Expr& expr, const char* op);
  Doc variantTest(const ir::Expr& expr);
  Doc infix(const ir::Expr& expr, const char* op);
  Doc runtimeCall(const char* name, const ir::Expr& expr);
  Doc construct(const ir::Expr& expr);
  Doc move(const ir::Expr& expr);
  Doc closure(const ir::Expr& expr);
  Doc regionStep(const ir::Expr& expr);
  std::string callee(const ir::Function& function) const;
  const std::string& spell(const ir::Type* type) { return symbols_.types.spell(*type); }

  Symbols& symbols_;
  const ir::Function& function_;
  const std::vector<LocalName>& locals_;
};

/// How a parameter of this type is declared, if it is owned or if it is borrowed.
std::string parameterType(TypeWriter& types, const ir::Type& type, bool isOwned);

} // namespace sigilc::emit
