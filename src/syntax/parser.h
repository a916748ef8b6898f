// The recursive-descent parser; grammar/sigil.ebnf is its grammar. Only src/syntax includes this.
#pragma once

#include "syntax/cursor.h"
#include "syntax/parse.h"

#include <llvm/ADT/SmallVector.h>
#include <llvm/Support/SaveAndRestore.h>

#include <map>
#include <optional>

namespace sigilc::syntax {

class Parser : Cursor {
public:
  Parser(const SourceFile& source, const Tokens& tokens, Dialect dialect, Arena& arena, Diagnostics& diagnostics)
      : Cursor(source, tokens.tokens, diagnostics), tokens_(tokens), dialect_(dialect), arena_(arena) {
    file_.source = &source;
  }

  /// Null after an error.
  const File* parseFile();

private:
  /// Where an expression ends although an operator could continue it. Brackets lift the limit.
  enum class Limit : std::uint8_t {
    None,
    Line,     ///< In a contract clause, an `=` that starts a line is the body's, and no comparison.
    SpawnList ///< The function of `spawnEach xs (λ…)` is no argument list.
  };

  /// One level of nesting.
  class Nested {
  public:
    explicit Nested(Parser& parser) : depth_(parser.depth_, parser.depth_ + 1) { parser.reach(parser.depth_); }

  private:
    llvm::SaveAndRestore<unsigned> depth_;
  };

  template <class T>
  using Scratch = llvm::SmallVector<T, 4>;

  // parse.cpp
  void reach(unsigned depth);
  Name lowerName(const char* what);
  Name upperName(const char* what);
  Name memberName(const char* what);
  Name modulePath();
  const Import* import(Root root, llvm::StringRef path, Range range);
  bool atQualifiedName() const;
  QualifiedName qualifiedName(const char* what);
  bool takeComma();
  void expectArrow(const char* help);
  void refuseOpenRecord();
  bool takeLibraryWord(llvm::StringRef word);

  // parse_declaration.cpp
  void modeDirective();
  std::optional<Mode> takeMode();
  const Decl* declaration();
  Decl* plainDeclaration();
  FunctionDecl* functionDecl();
  void contract(FunctionDecl& function);
  ConstDecl* constDecl();
  ExternDecl* externDecl();
  ExternMember externMember();
  EffectDecl* effectDecl();
  FeatureFlagDecl* featureFlagDecl();
  TestDecl* testDecl();
  Name stringName(const char* what, const char* help);

  // parse_type_declaration.cpp
  TypeDecl* typeDecl(bool isNative);
  void typeDefinition(TypeDecl& decl);
  Variant variant();
  DeriveDecl* deriveDecl();
  ProtocolDecl* protocolDecl();
  Transition transition();
  LabelDecl* labelDecl();
  List<QualifiedName> labels();
  RuleDecl* ruleDecl();

  // parse_type.cpp
  const Type* type();
  const NamedType* namedType();
  const Type* mapType();
  const Type* tupleType();
  FunctionType* functionType(Range start, Scratch<bool>* owned);
  List<Name> effects();
  List<TypeParameter> typeParameters();
  Parameter parameter();
  Signature signature();

  // parse_pattern.cpp
  const Pattern* pattern();
  const BindingPattern* bindingPattern(Name name);
  const Pattern* constructorPattern();
  const Pattern* listPattern();
  const Pattern* recordPattern();
  const Pattern* parenthesizedPattern();

  // parse_expression.cpp
  const Expr* expression();
  const Expr* expression(Limit limit);
  std::optional<BinaryOp> peekOperator() const;
  const Expr* chain(Precedence loosest);
  ChainLink link(BinaryOp op);
  const Expr* prefix();
  bool atSuffix() const;
  const Expr* postfix();
  const Expr* suffix(const Expr* operand, Range start);
  const Expr* primary();
  const Expr* named();
  const Expr* parenthesized();
  const Expr* braced();
  const RecordExpr* record(const Token& open);
  const Expr* map(const Token& open, const Expr* firstKey);

  // parse_control.cpp
  const Expr* body();
  const Expr* lambda();
  const Expr* let();
  Binding binding();
  const Expr* match();
  MatchArm arm();
  const Expr* usingScope();
  const Expr* region();
  Spawn spawn();

  template <class Node>
  Node* make() {
    return arena_.make<Node>();
  }

  /// Gives the node its range, from `start` to the last token taken.
  template <class Node>
  Node* finish(Node* node, Range start) {
    node->range = since(start);
    return node;
  }

  /// Items with commas between them, and the bracket that closes `open`, which is already taken.
  template <class ParseItem, class Item = std::invoke_result_t<ParseItem>>
  List<Item> commaList(const Token& open, ParseItem parseItem) {
    Scratch<Item> items;
    if (!peek().closes()) {
      do {
        items.push_back(parseItem());
      } while (takeComma());
    }
    expectClose(open, items.empty() ? "" : "`,`");
    return arena_.copy(items);
  }

  /// Parses one binding or arm. After an error it gives false and has moved past the item's separator.
  template <class ParseItem>
  bool recovering(TokenKind separator, ParseItem parseItem) {
    const Token& start = peek();
    try {
      parseItem();
      return true;
    } catch (const Abandon& abandon) {
      if (abandon.wholeDeclaration || !skipItem(start, separator)) {
        throw;
      }
      return false;
    }
  }

  const Tokens& tokens_;
  Dialect dialect_;
  Arena& arena_;
  File file_;
  std::vector<const Import*> imports_;
  std::map<std::pair<Root, llvm::StringRef>, const Import*> importsByPath_;
  Limit limit_ = Limit::None;
  unsigned depth_ = 0;
  unsigned deepest_ = 0; ///< Of the operand being parsed; each call, field or index on it adds one.
};

} // namespace sigilc::syntax
