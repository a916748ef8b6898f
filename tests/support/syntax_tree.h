// A picture of a syntax tree that owes nothing to the printer, and the properties of `format` that rest on it.
#pragma once

#include "support/triggered.h"
#include "syntax/format.h"
#include "syntax/walk.h"

#include <algorithm>
#include <bit>
#include <string>
#include <vector>

namespace sigilc::testing {

/// Draws trees as S-expressions. What the canonical form may change is left out: the grouping of associative
/// operators and of bindings, default policy fields, and the order of declarations, effects, labels and transitions.
class TreePicture {
public:
  static std::string of(const syntax::File& file) { return sorted(each(file.decls)); }

  static std::string of(const syntax::Expr* expr) {
    using namespace syntax;
    using llvm::cast;
    if (expr == nullptr) {
      return "-";
    }
    switch (expr->kind) {
    case ExprKind::Literal: return of(cast<LiteralExpr>(expr)->value);
    case ExprKind::Name: return of(cast<NameExpr>(expr)->name);
    case ExprKind::List: return node("list", cast<ListExpr>(expr)->elements);
    case ExprKind::Tuple: return node("tuple", cast<TupleExpr>(expr)->elements);
    case ExprKind::Record: return node("record", cast<RecordExpr>(expr)->fields);
    case ExprKind::Map: return node("dict", cast<MapExpr>(expr)->entries);
    case ExprKind::Lambda: return node("λ", cast<LambdaExpr>(expr)->signature, cast<LambdaExpr>(expr)->body);
    case ExprKind::Call: return node("call", cast<CallExpr>(expr)->callee, cast<CallExpr>(expr)->arguments);
    case ExprKind::Field: return node(".", cast<FieldExpr>(expr)->object, cast<FieldExpr>(expr)->field);
    case ExprKind::Index: return node("at", cast<IndexExpr>(expr)->object, cast<IndexExpr>(expr)->index);
    case ExprKind::Unary: return node(spelling(cast<UnaryExpr>(expr)->op).str(), cast<UnaryExpr>(expr)->operand);
    case ExprKind::Chain: return ofChain(*cast<ChainExpr>(expr));
    case ExprKind::Ascription: return node(":", cast<AscriptionExpr>(expr)->value, cast<AscriptionExpr>(expr)->type);
    case ExprKind::Let: return of(cast<LetExpr>(expr)->bindings) + ' ' + of(cast<LetExpr>(expr)->body);
    case ExprKind::Match: return node("match", cast<MatchExpr>(expr)->subject, cast<MatchExpr>(expr)->arms);
    case ExprKind::Using:
      return node("using", cast<UsingExpr>(expr)->binding->name, cast<UsingExpr>(expr)->resource,
                  cast<UsingExpr>(expr)->body);
    case ExprKind::Region: break;
    }
    const auto* region = cast<RegionExpr>(expr);
    std::vector<std::string> policy = each(region->policy != nullptr ? region->policy->fields : List<FieldValue>());
    std::erase_if(policy, [](llvm::StringRef field) {
      return field.ends_with("Ms (call None))") || (field.starts_with("(stopOn (λ") && field.ends_with(" false))"));
    });
    return node("region", region->name, region->width, joined(policy), region->spawns);
  }

private:
  static std::string joined(const std::vector<std::string>& parts) {
    std::string text;
    for (const std::string& part : parts) {
      text += (text.empty() || part.empty() ? "" : " ") + part;
    }
    return text;
  }
  static std::string sorted(std::vector<std::string> parts) {
    std::sort(parts.begin(), parts.end());
    return joined(parts);
  }
  template <class Item>
  static std::vector<std::string> each(syntax::List<Item> items) {
    std::vector<std::string> parts;
    for (const Item& item : items) {
      parts.push_back(of(item));
    }
    return parts;
  }
  template <class... Parts>
  static std::string node(const std::string& head, const Parts&... parts) {
    return '(' + joined({head, of(parts)...}) + ')';
  }

  template <class Item>
  static std::string of(syntax::List<Item> items) {
    return joined(each(items));
  }
  static std::string of(const std::string& text) { return text; }
  static std::string of(bool flag) { return flag ? "yes" : "no"; }
  static std::string of(const syntax::Name& name) { return name.text.str(); }
  static std::string of(const syntax::QualifiedName& name) {
    if (name.module == nullptr) {
      return of(name.name);
    }
    const syntax::Root root = name.module->root == syntax::Root::Types ? syntax::Root::Source : name.module->root;
    return spelling(root).str() + name.module->path.str() + '.' + of(name.name);
  }
  static std::string of(const syntax::Literal& literal) {
    switch (literal.kind) {
    case syntax::LiteralKind::Unit: return "unit";
    case syntax::LiteralKind::Bool: return literal.boolean ? "true" : "false";
    case syntax::LiteralKind::Int: return std::to_string(literal.integer);
    case syntax::LiteralKind::Float: return "float" + std::to_string(std::bit_cast<std::uint64_t>(literal.real));
    case syntax::LiteralKind::Char: return "char" + std::to_string(literal.character);
    case syntax::LiteralKind::String: break;
    }
    return '"' + literal.text.str() + '"';
  }
  static std::string of(const syntax::FieldValue& part) { return node(of(part.name), part.value); }
  static std::string of(const syntax::FieldType& part) { return node(of(part.name), part.type); }
  static std::string of(const syntax::FieldPattern& part) { return node(of(part.name), part.pattern); }
  static std::string of(const syntax::MapEntry& part) { return node("↦", part.key, part.value); }
  static std::string of(const syntax::Binding& part) { return node("l", part.pattern, part.value); }
  static std::string of(const syntax::MatchArm& part) { return node("arm", part.pattern, part.guard, part.body); }
  static std::string of(const syntax::Spawn& part) { return node("spawn", part.items, part.work); }
  static std::string of(const syntax::Variant& part) { return node(of(part.name), part.payload); }
  static std::string of(const syntax::TypeParameter& part) { return (part.isEffect ? "!" : "") + of(part.name); }
  static std::string of(const syntax::Parameter& part) { return node(of(part.name), part.isMutable, part.type); }
  static std::string of(const syntax::Transition& part) {
    return node("→", part.from, part.to, sorted(each(part.via)));
  }
  static std::string of(const syntax::Signature& part) {
    return node("signature", part.parameters, node("!", sorted(each(part.effects))), part.result);
  }
  static std::string of(const syntax::ExternMember& part) {
    return node(of(part.name), part.subscribes, part.faults, part.suspends, part.typeParameters, part.owned, part.type);
  }

  static std::string ofChain(const syntax::ChainExpr& chain) {
    std::string left = of(chain.first);
    for (const syntax::ChainLink& link : chain.links) {
      const std::string op = spelling(link.op).str();
      const bool isAssociative = op == "and" || op == "or" || op == "++" || op == "⧺";
      const auto operands = [&](const std::string& text) {
        return isAssociative && text.starts_with('(' + op + ' ')
                   ? text.substr(op.size() + 2, text.size() - op.size() - 3)
                   : text;
      };
      left = node(op, operands(left), operands(of(link.operand)), link.initial != nullptr ? of(link.initial) : "");
    }
    return left;
  }

  static std::string of(const syntax::Type* type) {
    using namespace syntax;
    using llvm::cast;
    if (type == nullptr) {
      return "-";
    }
    switch (type->kind) {
    case TypeKind::Named: return node(of(cast<NamedType>(type)->name), cast<NamedType>(type)->arguments);
    case TypeKind::List: return node("list", cast<ListType>(type)->element);
    case TypeKind::Map: return node("dict", cast<MapType>(type)->key, cast<MapType>(type)->value);
    case TypeKind::Tuple: return node("tuple", cast<TupleType>(type)->elements);
    case TypeKind::Function: break;
    }
    const auto* function = cast<FunctionType>(type);
    return node("λ", function->parameters, node("!", function->effects), function->result);
  }

  static std::string of(const syntax::Pattern* pattern) {
    using namespace syntax;
    using llvm::cast;
    if (pattern == nullptr) {
      return "-";
    }
    switch (pattern->kind) {
    case PatternKind::Wildcard: return "_";
    case PatternKind::Binding: return of(cast<BindingPattern>(pattern)->name);
    case PatternKind::Literal: return of(cast<LiteralPattern>(pattern)->value);
    case PatternKind::List: return node("list", cast<ListPattern>(pattern)->elements, cast<ListPattern>(pattern)->rest);
    case PatternKind::Record: return node("record", cast<RecordPattern>(pattern)->fields);
    case PatternKind::Tuple: return node("tuple", cast<TuplePattern>(pattern)->elements);
    case PatternKind::Constructor: break;
    }
    return node(of(cast<ConstructorPattern>(pattern)->name), cast<ConstructorPattern>(pattern)->arguments);
  }

  static std::string of(const syntax::Decl* decl) { return node(of(decl->name), decl->isInternal, contentsOf(*decl)); }

  static std::string contentsOf(const syntax::Decl& decl) {
    using namespace syntax;
    using llvm::dyn_cast;
    if (const auto* it = dyn_cast<FunctionDecl>(&decl)) {
      return node("λ", it->isTransform, it->mode == Mode::Total, it->typeParameters, it->signature, it->precondition,
                  it->measure, it->postcondition, it->body);
    }
    if (const auto* it = dyn_cast<TypeDecl>(&decl)) {
      return node("t", it->isNative, std::to_string(static_cast<int>(it->form)), it->typeParameters, it->aliased,
                  it->fields, it->variants, it->constraint, sorted(each(it->labels)));
    }
    if (const auto* it = dyn_cast<RuleDecl>(&decl)) {
      return node("rule", sorted(each(it->labels)), it->boundary, std::to_string(static_cast<int>(it->action)),
                  it->transform);
    }
    if (const auto* it = dyn_cast<ProtocolDecl>(&decl)) {
      return node("protocol", sorted(each(it->transitions)), it->initial, it->terminal);
    }
    if (const auto* it = dyn_cast<TestDecl>(&decl)) {
      return node("test", it->effects, it->world, it->body);
    }
    if (const auto* it = dyn_cast<FeatureFlagDecl>(&decl)) {
      return node("flag", it->type, it->createdAt, it->defaultValue);
    }
    if (const auto* it = dyn_cast<ConstDecl>(&decl)) {
      return node("c", it->value, it->type);
    }
    if (const auto* it = dyn_cast<ExternDecl>(&decl)) {
      return node("e", it->isTyped, it->members);
    }
    if (const auto* it = dyn_cast<DeriveDecl>(&decl)) {
      return node("derive", static_cast<const Type*>(it->target));
    }
    if (const auto* it = dyn_cast<LabelDecl>(&decl)) {
      return node("label", sorted(each(it->combines)));
    }
    return node("effect", sorted(each(llvm::cast<EffectDecl>(decl).effects)));
  }
};

/// A text and its tree; `file` is null when the text is wrong.
struct Parsed {
  explicit Parsed(std::string text, syntax::Dialect dialect = syntax::Dialect::Library)
      : file(syntax::parse(sources.add("test.sigil", "test.sigil", std::move(text)), dialect, arena, diagnostics)) {}

  std::vector<std::string> sortedComments() const {
    std::vector<std::string> texts;
    for (const Range comment : file->comments) {
      std::erase(texts.emplace_back(sources.text(comment)), '\r');
    }
    std::sort(texts.begin(), texts.end());
    return texts;
  }

  SourceManager sources;
  NotedDiagnostics diagnostics{sources};
  Arena arena;
  const syntax::File* file;
};

/// The promise that formatting this valid file breaks, or empty.
inline std::string brokenFormatPromise(Parsed& original) {
  const std::optional<std::string> text = syntax::format(*original.file, nullptr, original.diagnostics);
  if (!text) {
    unsigned expressions = 0;
    for (const syntax::Decl* decl : original.file->decls) {
      syntax::walk(*decl, {.expr = [&](const syntax::Expr&) { ++expressions; }});
    }
    const bool mayBeTooDeep = expressions > syntax::maxNesting / 4;
    return mayBeTooDeep ? "" : "the result does not parse";
  }
  Parsed again(*text);
  const char* broken = TreePicture::of(*again.file) != TreePicture::of(*original.file)   ? "the tree changed"
                       : again.sortedComments() != original.sortedComments()             ? "the comments changed"
                       : syntax::findLayoutDifference(*again.file, nullptr)              ? "the result is not canonical"
                       : syntax::format(*again.file, nullptr, again.diagnostics) != text ? "it is not idempotent"
                                                                                         : nullptr;
  return broken != nullptr ? broken + (":\n" + *text) : "";
}

} // namespace sigilc::testing
