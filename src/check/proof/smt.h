#pragma once

#include "check/proof/terms.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/StringSet.h>

#include <memory>
#include <vector>

namespace sigilc::check {

/// Z3, which is loaded when it is first asked something.
class Z3 {
public:
  Z3();
  ~Z3();

  /// Runs SMT-LIB commands and gives what they print; nothing if the library cannot be loaded.
  std::optional<std::string> run(const std::string& commands);
  /// Why it cannot be loaded, once that is known.
  const std::string& failure() const { return failure_; }

private:
  struct Library;
  std::unique_ptr<Library> library_;
  std::string failure_;
};

/// The facts of one declaration, and the questions about them. Each fact is sent once, and each term on first need.
class SmtScope {
public:
  enum class Answer : uint8_t { Impossible, Possible, TooHard, NoSolver };

  explicit SmtScope(Z3& z3) : z3_(z3) {}
  SmtScope(const SmtScope&) = delete;
  SmtScope& operator=(const SmtScope&) = delete;
  ~SmtScope();

  void assume(Term fact);
  /// Whether `claim` can hold together with the facts so far.
  Answer ask(Term claim);
  /// A term's value in the example behind the last Possible, in Sigil's spelling; empty if it played no part.
  std::string valueOf(Term term);

private:
  /// Defines the term and what it is made of, as far as that is still to do.
  void define(Term root, llvm::raw_ostream& out);
  void defineOne(const TermNode& term, llvm::raw_ostream& out);

  Z3& z3_;
  std::vector<Term> unsentFacts_;
  llvm::DenseSet<Term> defined_;
  llvm::StringSet<> declared_;
  bool isOpen_ = false;
};

} // namespace sigilc::check
