// Prints declarations in canonical form, without comments. Only src/syntax includes this.
#pragma once

#include "base/arena.h"
#include "syntax/effect_aliases.h"

#include <string>
#include <vector>

namespace sigilc::syntax {

/// One declaration's text, and what it takes to put comments back into it.
struct Printed {
  /// Where a node's start or end went.
  struct Anchor {
    Loc loc;
    std::size_t offset;
  };

  std::string text;
  std::vector<Anchor> anchors;
  std::vector<std::size_t> lineEnds; ///< Those outside strings; the last is the end of the text.
};

/// Whether to mend what the layout rule leaves to rules of their own: the order of declarations and their effects.
enum class Order : std::uint8_t { AsWritten, Canonical };

class Printer {
public:
  Printer(const File& file, const EffectAliases& aliases, Order order)
      : file_(file), aliases_(aliases), order_(order) {}

  Printed print(const Decl& decl);

private:
  /// How tightly a form binds in print. It is finer than the parser's Precedence: `and` is above `or`.
  enum class Binds : std::uint8_t {
    Open,
    Pipe,
    ListOp,
    Or,
    And,
    Comparison,
    Additive,
    Multiplicative,
    Prefix,
    Postfix
  };

  /// A chain, or its first few links; with no links, any expression.
  struct Term {
    const Expr* first;
    List<ChainLink> links;
  };

  // print_declaration.cpp; `indent` is the depth of the line on which a form closes.
  void declaration(const Decl& decl);
  void function(const FunctionDecl& function);
  void clause(const char* keyword, const Expr* condition);
  void constant(const ConstDecl& constant);
  void typeDecl(const TypeDecl& decl);
  void protocol(const ProtocolDecl& protocol);
  void external(const ExternDecl& external);
  void featureFlag(const FeatureFlagDecl& flag);
  void rule(const RuleDecl& rule);
  void test(const TestDecl& test);
  void labels(List<QualifiedName> labels);

  // print_parts.cpp
  EffectAliases::Names declaredEffects(List<Name> effects, llvm::StringRef defining = "") const;
  static EffectAliases::Names textsOf(List<Name> names);
  void effects(const EffectAliases::Names& names);
  void result(const EffectAliases::Names& row, const Type& type, unsigned indent);
  void parameters(List<Parameter> parameters, unsigned indent);
  void typeParameters(List<TypeParameter> parameters);
  void type(const Type& type, unsigned indent);
  void functionType(const FunctionType& function, List<bool> owned, unsigned indent);
  void pattern(const Pattern& pattern, unsigned indent);
  void listPattern(const ListPattern& list, unsigned indent);
  void literal(const Literal& literal);
  void quoted(llvm::StringRef text, char quote);
  void name(const Name& name);
  void name(const QualifiedName& name);

  // print_expression.cpp
  static Binds bindsOf(BinaryOp op);
  static Binds bindsOf(const Expr& expr);
  void expr(const Expr& expr, unsigned indent, Binds needed = Binds::Open);
  void bareExpr(const Expr& expr, unsigned indent);
  void fields(List<FieldValue> fields, unsigned indent);
  void body(const Expr& body, unsigned indent);
  void block(const Expr& contents, unsigned indent);
  void match(const MatchExpr& match, unsigned indent);
  void usingScope(const UsingExpr& scope, unsigned indent);
  void region(const RegionExpr& region, unsigned indent);
  void spawn(const Spawn& spawn, unsigned indent);
  Term termOf(const Expr& expr);
  void term(Term term, unsigned indent, Binds needed);
  void run(List<ChainLink> links, unsigned indent);
  void collectOperands(const Expr& operand, BinaryOp op, std::vector<Term>& operands);

  void write(llvm::StringRef text) { out_.text += text; }
  void anchor(Loc loc) {
    if (!file_.comments.empty()) {
      out_.anchors.push_back({loc, out_.text.size()});
    }
  }
  void newline(unsigned indent) {
    out_.lineEnds.push_back(out_.text.size());
    out_.text += '\n';
    out_.text.append(std::size_t{indent} * 2, ' ');
  }

  template <class Items, class Print>
  void separated(const Items& items, const char* separator, Print print) {
    const char* before = "";
    for (const auto& item : items) {
      write(std::exchange(before, separator));
      print(item);
    }
  }

  /// Up to one item stays on the line; more get a line each. `brackets` is "()", "[]" or "{}".
  template <class Items, class Print>
  void bracketed(llvm::StringRef brackets, const Items& items, unsigned indent, Print print) {
    const bool isTall = items.size() > 1;
    write(brackets.take_front());
    separated(items, ",", [&](const auto& item) {
      if (isTall) {
        newline(indent + 1);
      }
      print(item, isTall ? indent + 1 : indent);
    });
    if (isTall) {
      newline(indent);
    }
    write(brackets.take_back());
  }

  void types(llvm::StringRef brackets, List<const Type*> items, unsigned indent) {
    bracketed(brackets, items, indent, [&](const Type* item, unsigned inner) { type(*item, inner); });
  }

  const File& file_;
  const EffectAliases& aliases_;
  Order order_;
  Printed out_;
  Arena arena_;
};

} // namespace sigilc::syntax
