// Making the nodes for a type.
#include "check/flow/graph.h"

#include <llvm/ADT/STLExtras.h>

namespace sigilc::check::flow {
namespace {

/// Of one parameter or value. The rest of a larger type is collapsed, which may report more flows but never fewer.
constexpr size_t maxShapeSize = 512;

} // namespace

class Graph::ShapeBuilder {
public:
  struct Context {
    Token token = 0;
    bool isInput = false;
    bool isOutput = true;
    bool isShared = false;

    /// For a function's parameter. A labelled function's results are labelled, but not what it is given.
    Context reverse() const { return {0, isOutput, isInput, isShared}; }
    bool operator==(const Context&) const = default;
  };

  ShapeBuilder(Graph& graph, Range range, llvm::ArrayRef<const Type*> arguments = {},
               std::vector<Position>* positions = nullptr)
      : graph_(graph), types_(graph.types_), range_(range), arguments_(arguments), positions_(positions) {}

  Shape* buildSignature(const Type* type) {
    Shape* shape = addShape(Shape::Kind::Function, {});
    buildParts(*shape, listParts(type), {}, true);
    return shape;
  }

  Shape* build(const Type* type, Context context) {
    for (; type->is(TypeKind::Named); type = types_.unfold(type)) {
      context.token = addLabels(context.token, *type->decl);
    }
    if (type->is(TypeKind::Unit) || type->is(TypeKind::Never)) {
      return nullptr;
    }
    if (type->is(TypeKind::Parameter)) {
      return buildParameter(type->index, context);
    }
    if (type->kind < TypeKind::Unit) {
      return addShape(Shape::Kind::Data, context);
    }
    context.token = type->decl ? addLabels(context.token, *type->decl) : context.token;
    for (const Ancestor& ancestor : ancestors_) {
      if (ancestor.type == type && ancestor.context == context) {
        return ancestor.shape;
      }
    }
    const llvm::SmallVector<const Type*> parts = listParts(type);
    if (parts.size() > budget_) {
      return buildCollapsed(type, context);
    }
    budget_ -= parts.size();
    const bool isShared = type->decl && type->decl->form == TypeForm::Opaque;
    Shape* shape = addShape(isShared                       ? Shape::Kind::Shared
                            : type->is(TypeKind::Function) ? Shape::Kind::Function
                                                           : Shape::Kind::Data,
                            context);
    ancestors_.push_back({type, context, shape});
    buildParts(*shape, parts, isShared ? Context{context.token, true, true, true} : context, false);
    ancestors_.pop_back();
    return shape;
  }

private:
  struct Ancestor {
    const Type* type;
    Context context;
    Shape* shape;
  };

  /// Stops early for a sum that is too large.
  llvm::SmallVector<const Type*> listParts(const Type* type) {
    if (!type->is(TypeKind::Sum) || type->decl->form == TypeForm::Opaque) {
      llvm::SmallVector<const Type*> parts(type->parts);
      parts.append(type->is(TypeKind::Function) ? exitCount - 1 : 0, types_.basic(TypeKind::String));
      return parts;
    }
    llvm::SmallVector<const Type*> parts;
    for (const Variant& variant : type->decl->variants) {
      for (const Type* payload : variant.payload) {
        parts.push_back(types_.substitute(payload, {type->parts, {}}));
      }
      if (parts.size() > maxShapeSize) {
        break;
      }
    }
    return parts;
  }

  void buildParts(Shape& shape, llvm::ArrayRef<const Type*> parts, Context context, bool renewsBudget) {
    shape.parts = {graph_.shapes_.Allocate<Shape*>(parts.size()), parts.size()};
    const size_t parameterCount = shape.kind == Shape::Kind::Function ? parts.size() - exitCount : 0;
    for (auto [index, part] : llvm::enumerate(parts)) {
      budget_ = renewsBudget ? maxShapeSize : budget_;
      shape.parts[index] = build(part, index < parameterCount ? context.reverse() : context);
    }
  }

  Shape* buildParameter(unsigned index, Context context) {
    Shape* shape = arguments_.empty() ? makeShape(Shape::Kind::Parameter, context)
                                      : ShapeBuilder(graph_, range_).build(arguments_[index], context);
    notePosition(shape, index, context);
    return shape;
  }

  Shape* buildCollapsed(const Type* type, Context context) {
    if (LabelTable* labels = graph_.labels_) {
      LabelSet set = labels->getSet(context.token) | labels->getHeldLabels(type);
      for (const Type* argument : type->has(Type::HasGeneric) ? arguments_ : llvm::ArrayRef<const Type*>()) {
        set |= labels->getHeldLabels(argument);
      }
      context.token = labels->intern(set);
    }
    return addShape(Shape::Kind::Collapsed, {context.token, true, true, context.isShared});
  }

  Token addLabels(Token outer, const TypeDecl& decl) {
    if (!graph_.labels_ || decl.labels.empty()) {
      return outer;
    }
    LabelSet set = graph_.labels_->getSet(outer);
    graph_.labels_->addWithImplied(decl.labels, set);
    return graph_.labels_->intern(set);
  }

  Shape* makeShape(Shape::Kind kind, Context context) {
    auto* shape = new (graph_.shapes_.Allocate<Shape>()) Shape{kind, graph_.addNode(context.isShared), {}};
    if (context.token != 0) {
      graph_.sources.push_back({shape->node, context.token, range_});
    }
    return shape;
  }

  Shape* addShape(Shape::Kind kind, Context context) {
    Shape* shape = makeShape(kind, context);
    notePosition(shape, std::nullopt, context);
    return shape;
  }

  void notePosition(Shape* shape, std::optional<unsigned> typeParameter, Context context) {
    if (positions_) {
      positions_->push_back({shape, typeParameter, context.token, context.isInput, context.isOutput});
    }
  }

  Graph& graph_;
  TypeStore& types_;
  Range range_;
  llvm::ArrayRef<const Type*> arguments_;
  std::vector<Position>* positions_;
  llvm::SmallVector<Ancestor> ancestors_;
  size_t budget_ = maxShapeSize;
};

Shape* Graph::makeShape(const Type* type, Range range) { return ShapeBuilder(*this, range).build(type, {}); }

Shape* Graph::makeSignature(const Type* type, Range range, llvm::ArrayRef<const Type*> arguments,
                            std::vector<Position>* positions) {
  return ShapeBuilder(*this, range, arguments, positions).buildSignature(type);
}

Shape* getPart(Shape* whole, size_t index) {
  return whole && index < whole->parts.size() ? whole->parts[index] : whole;
}

Shape* getPayload(Shape* sum, const Variant& variant, size_t index) {
  if (!sum || sum->kind != Shape::Kind::Data) {
    return sum;
  }
  for (const Variant& earlier : variant.owner->variants.take_front(variant.index)) {
    index += earlier.payload.size();
  }
  return getPart(sum, index);
}

Shape* getExit(Shape* function, Exit exit) {
  return function && function->kind == Shape::Kind::Function
             ? function->parts.take_back(exitCount)[std::to_underlying(exit)]
             : function;
}

} // namespace sigilc::check::flow
