#include "syntax/printer.h"
#include "syntax/walk.h"

#include <llvm/ADT/STLExtras.h>

namespace sigilc::syntax {
namespace {

using llvm::cast;
using llvm::dyn_cast;
using llvm::isa;

/// Three or more operands of these get a line each, however they were grouped.
bool isAssociative(BinaryOp op) {
  return op == BinaryOp::And || op == BinaryOp::Or || op == BinaryOp::Append || op == BinaryOp::ListAppend;
}

bool isWordOperator(BinaryOp op) {
  return precedenceOf(op) == Precedence::ListOp || precedenceOf(op) == Precedence::Logical;
}

/// What a run of calls, fields and indexes starts from.
const Expr& headOf(const Expr& expr) {
  switch (expr.kind) {
  case ExprKind::Call: return headOf(*cast<CallExpr>(expr).callee);
  case ExprKind::Field: return headOf(*cast<FieldExpr>(expr).object);
  case ExprKind::Index: return headOf(*cast<IndexExpr>(expr).object);
  default: return expr;
  }
}

bool isBareWidth(const Expr& width) {
  const auto* literal = dyn_cast<LiteralExpr>(&headOf(width));
  return isa<NameExpr>(headOf(width)) ||
         (literal != nullptr && literal->value.kind == LiteralKind::Int && literal->value.integer >= 0);
}

/// Whether the function of a `spawnEach` could read as more of the list before it.
bool mayContinueList(const Expr& work) {
  if (isa<LambdaExpr, MatchExpr, LetExpr, UsingExpr, AscriptionExpr>(work)) {
    return false;
  }
  const auto* chain = dyn_cast<ChainExpr>(&work);
  const Expr& head = headOf(chain != nullptr && chain->links.front().op == BinaryOp::Pipe ? *chain->first : work);
  const llvm::StringRef name = bareName(head);
  return !isa<NameExpr>(head) || name == "map" || name == "filter" || name == "reduce";
}

bool isDefaultPolicyField(const FieldValue& field) {
  if (field.name.text == "stopOn") {
    const auto* lambda = dyn_cast<LambdaExpr>(field.value);
    const auto* result = lambda != nullptr ? dyn_cast<NamedType>(lambda->signature.result) : nullptr;
    return result != nullptr && result->name.name.text == "Bool" && lambda->signature.parameters.size() == 1 &&
           lambda->signature.effects.empty() && isBool(*lambda->body, false);
  }
  const CallExpr* none = asCallTo(*field.value, "None");
  return (field.name.text == "jitterMs" || field.name.text == "windowMs") && none != nullptr && none->arguments.empty();
}

} // namespace

Printer::Binds Printer::bindsOf(BinaryOp op) {
  switch (precedenceOf(op)) {
  case Precedence::Pipe: return Binds::Pipe;
  case Precedence::ListOp: return Binds::ListOp;
  case Precedence::Logical: return op == BinaryOp::And ? Binds::And : Binds::Or;
  case Precedence::Comparison: return Binds::Comparison;
  case Precedence::Additive: return Binds::Additive;
  default: return Binds::Multiplicative;
  }
}

Printer::Binds Printer::bindsOf(const Expr& expr) {
  if (const auto* chain = dyn_cast<ChainExpr>(&expr)) {
    return bindsOf(chain->links.back().op);
  }
  const auto* literal = dyn_cast<LiteralExpr>(&expr);
  if (isa<UnaryExpr>(expr) ||
      (literal != nullptr && literal->value.kind == LiteralKind::Int && literal->value.integer < 0)) {
    return Binds::Prefix;
  }
  return isa<LambdaExpr, LetExpr, MatchExpr, UsingExpr, RegionExpr>(expr) ? Binds::Open : Binds::Postfix;
}

void Printer::expr(const Expr& node, unsigned indent, Binds needed) {
  const bool needsParentheses = bindsOf(node) < needed;
  write(needsParentheses ? "(" : "");
  if (!isa<LetExpr, UsingExpr>(node)) { // these start on the line after their brace
    anchor(node.range.begin);
  }
  bareExpr(node, indent);
  anchor(node.range.end);
  write(needsParentheses ? ")" : "");
}

void Printer::bareExpr(const Expr& node, unsigned indent) {
  const auto item = [&](const Expr* each, unsigned inner) { expr(*each, inner); };
  switch (node.kind) {
  case ExprKind::Literal: return literal(cast<LiteralExpr>(node).value);
  case ExprKind::Name: return name(cast<NameExpr>(node).name);
  case ExprKind::List: return bracketed("[]", cast<ListExpr>(node).elements, indent, item);
  case ExprKind::Tuple: return bracketed("()", cast<TupleExpr>(node).elements, indent, item);
  case ExprKind::Record: return fields(cast<RecordExpr>(node).fields, indent);
  case ExprKind::Map:
    if (cast<MapExpr>(node).entries.empty()) {
      return write("{↦}");
    }
    return bracketed("{}", cast<MapExpr>(node).entries, indent, [&](const MapEntry& entry, unsigned inner) {
      expr(*entry.key, inner);
      write("↦");
      expr(*entry.value, inner);
    });
  case ExprKind::Lambda: {
    const Signature& signature = cast<LambdaExpr>(node).signature;
    write("λ");
    parameters(signature.parameters, indent);
    result(textsOf(signature.effects), *signature.result, indent);
    return body(*cast<LambdaExpr>(node).body, indent);
  }
  case ExprKind::Call:
    expr(*cast<CallExpr>(node).callee, indent, Binds::Postfix);
    return bracketed("()", cast<CallExpr>(node).arguments, indent, item);
  case ExprKind::Field:
    expr(*cast<FieldExpr>(node).object, indent, Binds::Postfix);
    write(".");
    return name(cast<FieldExpr>(node).field);
  case ExprKind::Index:
    expr(*cast<IndexExpr>(node).object, indent, Binds::Postfix);
    return bracketed("[]", List<const Expr*>(cast<IndexExpr>(node).index), indent, item);
  case ExprKind::Unary:
    write(spelling(cast<UnaryExpr>(node).op));
    return expr(*cast<UnaryExpr>(node).operand, indent, Binds::Prefix);
  case ExprKind::Chain: return term(termOf(node), indent, Binds::Open);
  case ExprKind::Ascription:
    write("(");
    expr(*cast<AscriptionExpr>(node).value, indent);
    write(":");
    type(*cast<AscriptionExpr>(node).type, 0);
    return write(")");
  case ExprKind::Let: return block(node, indent);
  case ExprKind::Match: return match(cast<MatchExpr>(node), indent);
  case ExprKind::Using: return usingScope(cast<UsingExpr>(node), indent);
  case ExprKind::Region: return region(cast<RegionExpr>(node), indent);
  }
}

void Printer::fields(List<FieldValue> fields, unsigned indent) {
  bracketed("{}", fields, indent, [&](const FieldValue& field, unsigned inner) {
    name(field.name);
    write(":");
    expr(*field.value, inner);
  });
}

void Printer::body(const Expr& body, unsigned indent) {
  write(isa<MatchExpr>(body) ? " " : "=");
  expr(body, indent);
}

/// Braces around the bindings, if any, and the expression after them.
void Printer::block(const Expr& contents, unsigned indent) {
  write("{");
  const Expr* rest = &contents;
  while (const auto* let = dyn_cast<LetExpr>(rest)) {
    for (const Binding& binding : let->bindings) {
      newline(indent + 1);
      anchor(binding.range.begin);
      write("l ");
      pattern(*binding.pattern, 0);
      write("=");
      expr(*binding.value, indent + 1);
      write(";");
    }
    rest = let->body;
  }
  newline(indent + 1);
  expr(*rest, indent + 1);
  newline(indent);
  write("}");
}

void Printer::match(const MatchExpr& match, unsigned indent) {
  write("match ");
  expr(*match.subject, indent);
  write("{");
  separated(match.arms, "|", [&](const MatchArm& arm) {
    newline(indent + 1);
    pattern(*arm.pattern, 0);
    if (arm.guard != nullptr) {
      write(" when ");
      expr(*arm.guard, indent + 1);
    }
    write("=>");
    expr(*arm.body, indent + 1);
  });
  newline(indent);
  write("}");
}

void Printer::usingScope(const UsingExpr& scope, unsigned indent) {
  write("{");
  newline(indent + 1);
  anchor(scope.range.begin);
  write("using ");
  name(scope.binding->name);
  write("=");
  expr(*scope.resource, indent + 1);
  block(*scope.body, indent + 1);
  newline(indent);
  write("}");
}

void Printer::region(const RegionExpr& region, unsigned indent) {
  write("concurrent ");
  name(region.name);
  const bool isBare = isBareWidth(*region.width);
  write(isBare ? "@" : "@(");
  expr(*region.width, indent);
  write(isBare ? "" : ")");
  if (region.policy != nullptr) {
    std::vector<FieldValue> policy = region.policy->fields.vec();
    std::erase_if(policy, isDefaultPolicyField);
    if (!policy.empty() || region.policy->fields.empty()) {
      write(":");
      fields(policy, indent);
    }
  }
  write("{");
  for (const Spawn& each : region.spawns) {
    newline(indent + 1);
    spawn(each, indent + 1);
  }
  newline(indent);
  write("}");
}

void Printer::spawn(const Spawn& spawn, unsigned indent) {
  if (spawn.items == nullptr) {
    write("spawn ");
    return expr(*spawn.work, indent);
  }
  write("spawnEach ");
  expr(*spawn.items, indent);
  const bool needsBraces = mayContinueList(*spawn.work);
  write(needsBraces ? " {" : " ");
  expr(*spawn.work, indent);
  write(needsBraces ? "}" : "");
}

/// `(a+b)+c` is the chain `a+b+c`.
Printer::Term Printer::termOf(const Expr& expr) {
  const auto* chain = dyn_cast<ChainExpr>(&expr);
  if (chain == nullptr) {
    return {&expr, {}};
  }
  const auto* inner = dyn_cast<ChainExpr>(chain->first);
  if (inner == nullptr || precedenceOf(inner->links.front().op) != precedenceOf(chain->links.front().op)) {
    return {chain->first, chain->links};
  }
  const Term start = termOf(*inner);
  std::vector<ChainLink> links = start.links.vec();
  llvm::append_range(links, chain->links);
  return {start.first, arena_.copy(links)};
}

void Printer::term(Term term, unsigned indent, Binds needed) {
  if (term.links.empty()) {
    return expr(*term.first, indent, needed);
  }
  // Whatever precedes an `and` that follows an `or` is put in parentheses.
  const auto closesGroup = [&](const ChainLink& link) {
    return &link != term.links.begin() && bindsOf((&link)[-1].op) < bindsOf(link.op);
  };
  const bool needsParentheses = bindsOf(term.links.back().op) < needed;
  out_.text.append(llvm::count_if(term.links, closesGroup) + (needsParentheses ? 1 : 0), '(');
  expr(*term.first, indent, bindsOf(term.links.front().op));
  for (List<ChainLink> rest = term.links; !rest.empty();) {
    const BinaryOp op = rest.front().op;
    const List<ChainLink> same = rest.take_while([&](const ChainLink& link) { return link.op == op; });
    write(closesGroup(rest.front()) ? ")" : "");
    run(same, indent);
    rest = rest.drop_front(same.size());
  }
  write(needsParentheses ? ")" : "");
}

/// Links that all have the same operator.
void Printer::run(List<ChainLink> links, unsigned indent) {
  const BinaryOp op = links.front().op;
  const Binds needed = bindsOf(op) <= Binds::ListOp ? Binds::Or
                       : bindsOf(op) <= Binds::And  ? Binds::Comparison
                                                    : static_cast<Binds>(static_cast<int>(bindsOf(op)) + 1);
  std::vector<Term> operands;
  for (const ChainLink& link : links) {
    collectOperands(*link.operand, op, operands);
  }
  const bool isTall = isAssociative(op) && operands.size() > 1;
  for (std::size_t index = 0; index < operands.size(); ++index) {
    if (isTall) {
      newline(indent + 1);
    }
    write(isWordOperator(op) && !isTall ? " " : "");
    write(spelling(op));
    write(isWordOperator(op) ? " " : "");
    term(operands[index], isTall ? indent + 1 : indent, needed);
    if (op == BinaryOp::Reduce) {
      write(" from ");
      expr(*links[index].initial, indent, needed);
    }
  }
}

void Printer::collectOperands(const Expr& operand, BinaryOp op, std::vector<Term>& operands) {
  const Term whole = isAssociative(op) ? termOf(operand) : Term{&operand, {}};
  std::size_t before = whole.links.size();
  while (before > 0 && whole.links[before - 1].op == op) {
    --before;
  }
  if (before == whole.links.size()) {
    operands.push_back({&operand, {}});
    return;
  }
  operands.push_back({whole.first, whole.links.take_front(before)});
  for (const ChainLink& link : whole.links.drop_front(before)) {
    collectOperands(*link.operand, op, operands);
  }
}

} // namespace sigilc::syntax
