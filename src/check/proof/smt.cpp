#include "check/proof/smt.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/DynamicLibrary.h>
#include <llvm/Support/raw_ostream.h>

#include <z3.h>

namespace sigilc::check {
namespace {

/// In Z3's own units of work, so that a verdict does not depend on the machine.
constexpr unsigned resourceLimit = 5'000'000;

constexpr unsigned maxMacroDepth = 32;

llvm::StringRef sortOf(Term term) { return term->isBool ? "Bool" : "Int"; }

std::string nameOf(Term term) {
  if (!term->isConstant()) {
    return "t" + std::to_string(term->index);
  }
  if (term->isBool) {
    return term->isTrue() ? "true" : "false";
  }
  const std::string digits = std::to_string(term->value);
  return term->value < 0 ? "(- " + digits.substr(1) + ")" : digits;
}

} // namespace

#define Z3_FUNCTION(name) reinterpret_cast<decltype(&(name))>(library.getAddressOfSymbol(#name))

struct Z3::Library {
  explicit Library(llvm::sys::DynamicLibrary library)
      : evaluate(Z3_FUNCTION(Z3_eval_smtlib2_string)), destroy(Z3_FUNCTION(Z3_del_context)) {
    Z3_config config = Z3_FUNCTION(Z3_mk_config)();
    context = Z3_FUNCTION(Z3_mk_context)(config);
    Z3_FUNCTION(Z3_del_config)(config);
    Z3_FUNCTION(Z3_set_error_handler)(context, nullptr);
    evaluate(context, ("(set-option :rlimit " + std::to_string(resourceLimit) + ")(set-logic QF_UFLIA)").c_str());
  }
  Library(const Library&) = delete;
  Library& operator=(const Library&) = delete;
  ~Library() { destroy(context); }

  decltype(&Z3_eval_smtlib2_string) evaluate;
  decltype(&Z3_del_context) destroy;
  Z3_context context = nullptr;
};

Z3::Z3() = default;
Z3::~Z3() = default;

std::optional<std::string> Z3::run(const std::string& commands) {
  if (!library_ && failure_.empty()) {
    if (auto library = llvm::sys::DynamicLibrary::getPermanentLibrary("libz3.so.4", &failure_); library.isValid()) {
      library_ = std::make_unique<Library>(library);
    }
  }
  return library_ ? std::optional<std::string>(library_->evaluate(library_->context, commands.c_str())) : std::nullopt;
}

SmtScope::~SmtScope() {
  if (isOpen_) {
    z3_.run("(pop 2)");
  }
}

void SmtScope::assume(Term fact) {
  if (!fact->isTrue()) {
    unsentFacts_.push_back(fact);
  }
}

void SmtScope::define(Term root, llvm::raw_ostream& out) {
  std::vector<Term> missing;
  for (TermList pending{root}; !pending.empty();) {
    if (const Term term = pending.pop_back_val(); !term->isConstant() && defined_.insert(term).second) {
      missing.push_back(term);
      pending.append(term->arguments);
    }
  }
  llvm::sort(missing, [](Term left, Term right) { return left->index < right->index; });
  for (Term term : missing) {
    defineOne(*term, out);
  }
}

void SmtScope::defineOne(const TermNode& term, llvm::raw_ostream& out) {
  if (term.kind == TermNode::Kind::Uninterpreted && declared_.insert(term.symbol).second) {
    out << "(declare-fun " << term.symbol << " (";
    for (Term argument : term.arguments) {
      out << sortOf(argument) << ' ';
    }
    out << ") " << sortOf(&term) << ")\n";
  }
  // Z3 walks the whole of a macro each time that it defines one, so a deep term is cut up with constants.
  if (term.depth % maxMacroDepth == 0) {
    out << "(declare-const " << nameOf(&term) << ' ' << sortOf(&term) << ")(assert (= " << nameOf(&term);
  } else {
    out << "(define-fun " << nameOf(&term) << " () " << sortOf(&term);
  }
  out << (term.arguments.empty() ? " " : " (") << term.symbol;
  for (Term argument : term.arguments) {
    out << ' ' << nameOf(argument);
  }
  out << (term.arguments.empty() ? ")" : "))") << (term.depth % maxMacroDepth == 0 ? ")\n" : "\n");
}

SmtScope::Answer SmtScope::ask(Term claim) {
  if (claim->isFalse()) {
    return Answer::Impossible;
  }
  // The last question stays pushed until the next, so that its example can be read.
  std::string commands = std::exchange(isOpen_, true) ? "(pop)" : "(push)";
  llvm::raw_string_ostream out(commands);
  define(claim, out);
  for (Term fact : std::exchange(unsentFacts_, {})) {
    define(fact, out);
    out << "(assert " << nameOf(fact) << ")\n";
  }
  out << "(push)(assert " << nameOf(claim) << ")(check-sat)";
  const std::optional<std::string> answer = z3_.run(commands);
  if (!answer) {
    return Answer::NoSolver;
  }
  return *answer == "unsat\n" ? Answer::Impossible : *answer == "sat\n" ? Answer::Possible : Answer::TooHard;
}

std::string SmtScope::valueOf(Term term) {
  if (!term->isConstant() && !defined_.contains(term)) {
    return "";
  }
  std::string text = z3_.run("(eval " + nameOf(term) + " :completion true)").value_or("");
  llvm::erase_if(text, [](char character) { return llvm::StringRef("() \n").contains(character); });
  return text;
}

} // namespace sigilc::check
