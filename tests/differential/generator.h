// Makes a well-typed program from a seed. Each node of its tree holds both its source and its meaning.
#pragma once

#include "library.h"
#include "patterns.h"

#include <random>

namespace differential {

/// A program, and what it must do.
struct Program {
  /// The names of its functions start with that of its entry, so that many programs fit in one file.
  std::string entry;
  /// Shared by the programs of neighbouring seeds, which then share most of the C++ compiler's work.
  std::string types;
  std::string source;
  std::string output = {};
  std::optional<Fault> fault = {};
};

Program generateProgram(uint64_t seed);

class Expr {
public:
  using Meaning = std::function<Value(const Environment&)>;

  Expr(std::string source, Meaning meaning)
      : text(std::move(source)), meaning_(std::make_shared<Meaning>(std::move(meaning))) {}

  Value operator()(const Environment& environment) const {
    machine.spend(1);
    return (*meaning_)(environment);
  }
  /// The same, in other words.
  Expr spelled(std::string source) const;
  Expr as(Type type) const { return spelled("(" + text + ":" + type->text + ")"); }

  std::string text;

private:
  std::shared_ptr<const Meaning> meaning_;
};
using Exprs = std::vector<Expr>;

/// A variable, a constant, or a field of one.
struct Place {
  Expr read;
  Type type;
};

struct Scope {
  Words names = {};
  std::vector<Place> places = {};
  Types typeVariables = {};
  Row allowed = 0;
  /// The functions by which the current one may recurse, and the first arguments with which they may be called.
  std::vector<Operation> recursion = {};
  Exprs smaller = {};
  /// The function that it calls last, if it is in continuation-passing style.
  std::optional<Place> continuation = {};

  void add(const Expr& read, Type type, int fieldDepth = 2);
  Scope allowing(Row row) const;
};

Expr constant(std::string text, const Value& value);
Expr variable(const std::string& name);
Expr applied(const Operation& operation, const Exprs& arguments);
Expr constructed(const Variant& variant, const Exprs& fields);
Expr called(const Expr& function, const Exprs& arguments);
Expr bound(const Pattern& pattern, const Expr& value, const Expr& body);
Expr chosen(const Expr& condition, const Expr& yes, const Expr& no);
Expr printed(const Expr& text);
Pattern named(const std::string& name);
Value closure(const Words& parameters, const Expr& body, const Environment& environment);
std::string definition(const Words& names, const Types& types, Row row, Type result, const Expr& body);

struct Arm {
  Pattern pattern;
  std::optional<Expr> guard;
  Expr body;
};
Expr matched(const Expr& subject, const std::vector<Arm>& arms);

/// Every expression has exactly the type that was asked for, so the effects that a body performs are known exactly.
class Generator {
public:
  /// Declares the types of a family of programs.
  explicit Generator(uint64_t family);
  /// Uses the generator up. Throws Unusable.
  Program program(uint64_t seed, unsigned attempt);

private:
  using Rest = std::function<Expr(const Scope&)>;

  unsigned below(size_t bound) { return static_cast<unsigned>(random_() % bound); }
  bool chance(unsigned percent) { return below(100) < percent; }
  template <class T>
  T pick(const std::vector<T>& choices) {
    return choices[below(choices.size())];
  }

  // declarations.cpp
  Type someType(const Scope& scope, int depth = 1);
  Type somePlainType(const Scope& scope);
  Type composeType(const Scope& scope, int depth);
  void declareTypes(const std::string& prefix);
  void defineVariants(Declaration& declaration, const Types& cycle);
  void declareConstant();
  void declareFunction();
  Scope functionScope();
  Words addParameters(const Operation& function, Scope& scope);
  void name(Operation& function);
  Operation signature(Scope& scope, const Types& first);
  void define(const Operation& function, const Scope& scope, const Words& parameters, const Expr& body);
  Expr exercise(size_t step, const Scope& scope);
  Expr describe(const Expr& value, Type type, const Scope& scope, int depth);

  // expressions.cpp
  std::string addVariable(Scope& scope, Type type);
  Expr expr(Type type, const Scope& scope, int depth);
  Exprs exprs(const Types& types, const Scope& scope, int depth);
  std::optional<Place> place(const Scope& scope, const std::function<bool(Type)>& suits);
  Expr literal(Type type);
  Expr build(Type type, const Scope& scope, int depth);
  Expr collection(Type type, const Scope& scope, int depth);
  Expr lambda(Type type, const Scope& scope, int depth);
  Expr lambda(Type type, const Scope& scope, const Rest& body);
  std::optional<Expr> update(Type type, const Scope& scope, int depth);
  std::optional<Expr> callOneOf(const std::vector<Operation>& operations, Type type, const Scope& scope, int depth);
  Place call(const Operation& operation, Substitution substitution, const Scope& scope, int depth);
  std::optional<Expr> callValue(Type type, const Scope& scope, int depth);
  Place loopInput(std::optional<Type> type, const Scope& scope, int depth);
  Expr pipeline(Type type, const Scope& scope, int depth);
  Expr reduction(Type type, const Scope& scope, int depth);

  // recursion.cpp
  void declareRecursiveGroup();
  Expr linearRecursion(Type result, const Scope& scope, const Expr& measure, Type measureType);
  Expr treeRecursion(Type result, const Scope& scope, const Expr& tree, Type treeType);
  Expr baseCase(Type result, const Scope& scope);
  Expr recursiveStep(Type result, const Scope& scope, int depth);
  Expr resume(const Scope& scope);
  Expr joinedRecursion(Type type, const Scope& scope);
  std::optional<Expr> recurse(Type type, const Scope& scope, int depth);

  // control.cpp
  Expr control(const Scope& scope, int depth, const Rest& rest);
  Expr binding(const Scope& scope, int depth, const Rest& rest);
  Expr match(const Scope& scope, int depth, const Rest& rest);
  Pattern pattern(Type type, Scope& scope, int depth);
  Expr guard(const Scope& scope, int depth);
  Expr logic(const Scope& scope, int depth);
  Expr perform(Row effect, const Scope& scope, int depth);
  Expr occasionalWait(Type result, const Scope& scope);
  Expr never(const Scope& scope);
  Place region(const Scope& scope, int depth);

  std::mt19937_64 random_;
  std::string entry_;
  std::string types_;
  std::string source_;
  unsigned declared_ = 0;
  /// Few types recur throughout a program, so that its variables are used often.
  Types favourites_;
  std::vector<const Declaration*> generics_;
  Scope global_;
  std::vector<Operation> functions_;
  std::map<std::string, Value> bodies_;
  /// By the function or lambda that is being made.
  Row performed_ = 0;
  bool usesNever_ = false;
};

} // namespace differential
