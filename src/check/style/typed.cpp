// Rules that need types and effects.
#include "check/json_derivability.h"
#include "check/program.h"
#include "check/style/rules.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

namespace sigilc::style {
namespace {

using namespace check;
using llvm::dyn_cast;

/// Making an effectful lambda counts as an effect here, and so does calling out through an extern.
bool isPure(const Expr& value, const llvm::DenseSet<Loc>& externUses) {
  bool pure = value.effects.empty();
  if (pure) {
    forEachExpr(value, [&](const Expr& expr) {
      const bool makesEffectfulLambda = llvm::isa<LambdaExpr>(expr) && !expr.type->row.empty();
      pure = pure && !makesEffectfulLambda && !externUses.contains(expr.range.begin);
    });
  }
  return pure;
}

/// Where the file names a member of an extern without types, whose effects nothing declares.
llvm::DenseSet<Loc> untypedExternUses(const syntax::File& file) {
  llvm::DenseSet<llvm::StringRef> externs;
  for (const syntax::Decl* decl : file.decls) {
    if (const auto* external = dyn_cast<syntax::ExternDecl>(decl); external != nullptr && !external->isTyped) {
      externs.insert(decl->name.text);
    }
  }
  llvm::DenseSet<Loc> uses;
  for (const syntax::Decl* decl : file.decls) {
    syntax::walk(*decl, {.expr = [&](const syntax::Expr& expr) {
      if (externs.contains(syntax::bareName(expr))) {
        uses.insert(expr.range.begin);
      }
    }});
  }
  return uses;
}

class BindingRules {
public:
  BindingRules(const syntax::File& file, Diagnostics& diagnostics)
      : externUses_(untypedExternUses(file)), diagnostics_(diagnostics) {
    for (const syntax::Decl* decl : file.decls) {
      syntax::walk(*decl, {.expr = [&](const syntax::Expr& expr) {
        if (const auto* let = dyn_cast<syntax::LetExpr>(&expr)) {
          for (const syntax::Binding& binding : let->bindings) {
            written_.insert(binding.pattern->range.begin);
          }
        }
      }});
    }
  }

  void check(const Expr& body) {
    forEachExpr(body, [&](const Expr& expr) {
      if (const auto* scope = dyn_cast<UsingExpr>(&expr)) {
        requireUse(*scope->local, "use the resource in the body");
      } else if (const auto* block = dyn_cast<BlockExpr>(&expr)) {
        for (const Binding& binding : block->bindings) {
          if (written_.contains(binding.pattern->range.begin)) {
            check(binding);
          }
        }
      }
    });
  }

private:
  void requireUse(const Local& local, const char* help) {
    if (local.uses == 0) {
      diagnostics_.error(Code::UnusedBinding, local.range, "`" + local.name + "` is never used").help(help);
    }
  }

  void requireUses(const Pattern& pattern) {
    if (pattern.kind == PatternKind::Binding) {
      requireUse(*pattern.local, "remove it, or write `_` in its place");
    }
    for (const Pattern* part : pattern.parts) {
      requireUses(*part);
    }
    if (pattern.rest != nullptr) {
      requireUses(*pattern.rest);
    }
  }

  void check(const Binding& binding) {
    const Pattern& pattern = *binding.pattern;
    requireUses(pattern);
    if (pattern.kind == PatternKind::Wildcard && isPure(*binding.value, externUses_)) {
      diagnostics_.error(Code::DeadDiscard, binding.value->range, "this pure value is thrown away")
          .help("remove the binding");
    } else if (pattern.kind == PatternKind::Binding && pattern.local->uses == 1 &&
               isPure(*binding.value, externUses_)) {
      diagnostics_.error(Code::SingleUseBinding, pattern.range, "`" + pattern.local->name + "` is pure and used once")
          .help("write its value where it is used");
    }
  }

  llvm::DenseSet<Loc> externUses_;
  llvm::DenseSet<Loc> written_; ///< The checker adds bindings of its own.
  Diagnostics& diagnostics_;
};

bool isDeclared(const Type& type, llvm::StringRef prefix, llvm::StringRef name) {
  return type.decl != nullptr && type.decl->name == name && type.decl->module->prefix == prefix;
}

/// Finds functions that do by hand what `derive json` would give.
class CodecRule {
public:
  explicit CodecRule(const Program& program) : program_(program), derivability_(program) {}

  /// The type whose codec a function or constant is, or null.
  const Type* subjectOf(const Type& type, const Expr& body) {
    if (!type.is(TypeKind::Function) || type.parameters().size() != 1) {
      return nullptr;
    }
    const Type* input = type.parameters().front();
    const Type* output = type.result();
    if (isJson(*output) || (output->is(TypeKind::String) && (stringifiesJson(body) || renamesDerived(body)))) {
      return derivableRoot(input);
    }
    const bool decodes = output->decl == program_.result && isDeclared(*output->parts[1], "§decode.", "DecodeError");
    return decodes && (isJson(*input) || input->is(TypeKind::String)) ? derivableRoot(output->parts[0]) : nullptr;
  }

private:
  static bool isJson(const Type& type) { return isDeclared(type, "§json.", "JsonValue"); }

  /// `stringifyUser`, or `stringifyUser(user)`.
  static bool renamesDerived(const Expr& body) {
    const auto* call = dyn_cast<CallExpr>(&body);
    const auto* named = dyn_cast<FunctionExpr>(call != nullptr ? call->callee : &body);
    return named != nullptr && named->function->isDerived &&
           (call == nullptr || llvm::isa<LocalExpr>(call->arguments.front()));
  }

  static bool stringifiesJson(const Expr& body) {
    bool found = false;
    forEachExpr(body, [&](const Expr& expr) {
      const auto* named = dyn_cast<FunctionExpr>(&expr);
      found |= named != nullptr && named->function->name == "stringify" && named->function->module->prefix == "§json.";
    });
    return found;
  }

  const Type* derivableRoot(const Type* type) {
    const TypeDecl* decl = type->decl;
    if (decl == nullptr || decl->module->isLibrary || (decl->form == TypeForm::Alias && decl->constraint == nullptr)) {
      return nullptr;
    }
    return derivability_.obstacleTo(type) ? nullptr : type;
  }

  const Program& program_;
  JsonDerivability derivability_;
};

} // namespace

void checkTyped(const Program& program, const Module& module, Diagnostics& diagnostics) {
  const syntax::File& file = *module.source->file;
  BindingRules bindings(file, diagnostics);
  CodecRule codecs(program);
  const auto checkValue = [&](const Declaration& declaration, const Type& type, const Expr& body) {
    bindings.check(body);
    if (const Type* subject = codecs.subjectOf(type, body)) {
      diagnostics
          .error(Code::DirectJsonCodec, declaration.nameRange,
                 "`" + declaration.name + "` is a hand-written JSON codec for `" + subject->decl->name + "`")
          .help("declare `derive json " + toString(subject) + "`, and use the functions that it gives");
    }
  };
  for (const Function* function : module.functions) {
    if (!function->isDerived) {
      checkValue(*function, *function->type, *function->body);
    }
  }
  for (const Constant* constant : module.constants) {
    checkValue(*constant, *constant->type, *constant->value);
  }
  for (const Test* test : module.tests) {
    bindings.check(*test->body);
  }
}

} // namespace sigilc::style
