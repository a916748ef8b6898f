#include "ir/shapes.h"

#include "ir/walk.h"

#include <llvm/ADT/STLExtras.h>

namespace sigilc::ir {
namespace {

/// Gives the shape's value in `copy`, whose new parameters are the leaves. What that needs first is added to `block`.
Expr rebuildShape(Function& copy, Expr shape, Block& block) {
  for (std::size_t index = 0; index < shape.operands.size(); ++index) {
    Expr& part = shape.operands[index];
    if (part.isLiteral())
      continue;
    std::string name = shape.is(Op::Closure)              ? (*shape.function)[parameterFor(shape, index)].name
                       : shape.type->is(TypeKind::Record) ? shape.type->variants[0].fields[index].name
                                                          : "part";
    const VarId var = copy.add({.name = std::move(name), .type = part.type, .isImplicit = !isShape(part)});
    if (isShape(part)) {
      Expr value = rebuildShape(copy, std::move(part), block);
      block.push_back({.kind = StmtKind::Let, .var = var, .value = std::move(value)});
    } else {
      copy.parameters.push_back(var);
    }
    part = copy.read(var);
  }
  return shape;
}

} // namespace

bool isShape(const Expr& expr) { return expr.is(Op::Closure) || expr.is(Op::Construct); }

bool holdsFunction(const Type& type) {
  const auto isFunction = [](const Field& field) { return field.type->is(TypeKind::Function); };
  return type.is(TypeKind::Function) ||
         (type.variants.size() == 1 && llvm::any_of(type.variants[0].fields, isFunction));
}

void collectLeaves(const Expr& shape, std::vector<Expr>& leaves) {
  for (const Expr& part : shape.operands) {
    if (isShape(part))
      collectLeaves(part, leaves);
    else if (!part.isLiteral())
      leaves.push_back(part);
  }
}

void describeShape(const Expr& part, llvm::FoldingSetNodeID& id) {
  id.AddInteger(static_cast<unsigned>(isShape(part) || part.isLiteral() ? part.op : Op::Var));
  if (part.isLiteral()) {
    id.AddInteger(part.number);
    id.AddString(part.text);
    for (const unsigned coordinate : {part.position.file, part.position.line, part.position.column})
      id.AddInteger(coordinate);
  } else if (isShape(part)) {
    id.AddPointer(part.function);
    for (const Expr& operand : part.operands)
      describeShape(operand, id);
  }
}

const Function& firstCodeIn(const Expr& shape) {
  return shape.is(Op::Closure) ? *shape.function : firstCodeIn(*llvm::find_if(shape.operands, isShape));
}

void bindToShape(Function& copy, std::size_t index, const Expr& shape) {
  const VarId parameter = copy.parameters[index];
  copy[parameter].isImplicit = false;
  copy.parameters.erase(copy.parameters.begin() + static_cast<std::ptrdiff_t>(index));
  Block opening;
  Expr value = rebuildShape(copy, shape, opening);
  opening.push_back({.kind = StmtKind::Let, .var = parameter, .value = std::move(value)});
  copy.body.insert(copy.body.begin(), opening.begin(), opening.end());
}

} // namespace sigilc::ir
