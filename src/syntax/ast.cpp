#include "syntax/ast.h"

#include <array>

namespace sigilc::syntax {
namespace {

struct OperatorInfo {
  llvm::StringLiteral spelling;
  Precedence precedence;
};

const OperatorInfo& infoOf(BinaryOp op) {
  using enum Precedence;
  static constexpr std::array<OperatorInfo, 20> table = {{
      {"|>", Pipe},      {"map", ListOp},       {"filter", ListOp},    {"reduce", ListOp},    {"and", Logical},
      {"or", Logical},   {"=", Comparison},     {"≠", Comparison},     {"<", Comparison},     {">", Comparison},
      {"≤", Comparison}, {"≥", Comparison},     {"+", Additive},       {"-", Additive},       {"++", Additive},
      {"⧺", Additive},   {"*", Multiplicative}, {"/", Multiplicative}, {"%", Multiplicative}, {"^", Multiplicative},
  }};
  return table[static_cast<std::size_t>(op)];
}

} // namespace

llvm::StringRef spelling(Root root) {
  static constexpr std::array sigils = {"§", "¶", "†", "※", "•", "µ", "¤", "☴", ""};
  return sigils[static_cast<std::size_t>(root)];
}

llvm::StringRef spelling(UnaryOp op) {
  static constexpr std::array signs = {"-", "¬", "#"};
  return signs[static_cast<std::size_t>(op)];
}

llvm::StringRef spelling(BinaryOp op) { return infoOf(op).spelling; }

Precedence precedenceOf(BinaryOp op) { return infoOf(op).precedence; }

} // namespace sigilc::syntax
