// The spelling of names, judged where each is declared.
#include "check/style/rules.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

namespace sigilc::style {
namespace {

using namespace syntax;
using llvm::cast;

enum class Case { Lower, Upper };

/// `max_size` and `MAX_SIZE` become `maxSize` or `MaxSize`; a name in that form stays as it is.
std::string camelCase(llvm::StringRef name, Case first) {
  const bool isShouted = !llvm::all_of(name, llvm::isAlnum) && name.upper() == name;
  std::string result;
  bool startsWord = false;
  for (const char each : isShouted ? name.lower() : name.str()) {
    if (llvm::isAlpha(each) || (llvm::isDigit(each) && !result.empty())) {
      result += startsWord ? llvm::toUpper(each) : each;
    }
    startsWord = !llvm::isAlnum(each);
  }
  if (!result.empty()) {
    result.front() = first == Case::Lower ? llvm::toLower(result.front()) : llvm::toUpper(result.front());
  }
  return result;
}

class NameChecker {
public:
  explicit NameChecker(Diagnostics& diagnostics) : diagnostics_(diagnostics) {}

  void check(const Decl& decl) {
    checkDeclared(decl);
    walk(decl, {.expr =
                    [&](const Expr& expr) {
                      if (const auto* lambda = llvm::dyn_cast<LambdaExpr>(&expr)) {
                        parameters(lambda->signature);
                      } else if (const auto* region = llvm::dyn_cast<RegionExpr>(&expr)) {
                        identifier(region->name);
                      } else if (const auto* record = llvm::dyn_cast<RecordExpr>(&expr)) {
                        fields(record->fields);
                      }
                    },
                .pattern =
                    [&](const Pattern& pattern) {
                      if (const auto* binding = llvm::dyn_cast<BindingPattern>(&pattern)) {
                        identifier(binding->name);
                      }
                    }});
  }

private:
  void require(const Name& name, Case first, Code code) {
    if (const std::string wanted = camelCase(name.text, first); wanted != name.text) {
      diagnostics_
          .error(code, name.range,
                 "`" + name.text + "` is not " + (first == Case::Lower ? "lower" : "Upper") + "CamelCase")
          .help(wanted.empty() ? "" : "write `" + wanted + "`");
    }
  }
  void identifier(const Name& name) { require(name, Case::Lower, Code::IdentifierForm); }
  void typeName(const Name& name) { require(name, Case::Upper, Code::TypeNameForm); }

  template <class Field>
  void fields(List<Field> fields) {
    for (const Field& field : fields) {
      require(field.name, Case::Lower, Code::RecordFieldForm);
    }
  }

  void parameters(const Signature& signature) {
    for (const Parameter& parameter : signature.parameters) {
      identifier(parameter.name);
    }
  }

  void typeParameters(List<TypeParameter> parameters) {
    for (const TypeParameter& parameter : parameters) {
      require(parameter.name, Case::Upper, Code::TypeVariableForm);
    }
  }

  void checkDeclared(const Decl& decl) {
    switch (decl.kind) {
    case DeclKind::Function:
      typeParameters(cast<FunctionDecl>(decl).typeParameters);
      parameters(cast<FunctionDecl>(decl).signature);
      return identifier(decl.name);
    case DeclKind::Const: return identifier(decl.name);
    case DeclKind::Type:
      typeParameters(cast<TypeDecl>(decl).typeParameters);
      fields(cast<TypeDecl>(decl).fields);
      for (const Variant& variant : cast<TypeDecl>(decl).variants) {
        require(variant.name, Case::Upper, Code::ConstructorNameForm);
      }
      return typeName(decl.name);
    case DeclKind::Label:
    case DeclKind::Effect:
    case DeclKind::FeatureFlag: return typeName(decl.name);
    case DeclKind::Protocol:
      for (const Transition& transition : cast<ProtocolDecl>(decl).transitions) {
        typeName(transition.from);
        typeName(transition.to);
      }
      return;
    case DeclKind::Extern:
      for (const llvm::StringRef part : llvm::split(decl.name.text, "::")) {
        require({part, decl.name.range}, Case::Lower, Code::ModulePathForm);
      }
      for (const ExternMember& member : cast<ExternDecl>(decl).members) {
        identifier(member.name);
      }
      return;
    case DeclKind::Derive:
    case DeclKind::Rule:
    case DeclKind::Test: return;
    }
  }

  Diagnostics& diagnostics_;
};

void checkFileName(const modules::Module& module, Diagnostics& diagnostics) {
  const llvm::StringRef name = llvm::sys::path::filename(module.filePath);
  const llvm::StringRef suffix = module.isLibFile() ? ".lib.sigil" : ".sigil";
  llvm::StringRef stem = name;
  stem.consume_back(suffix);
  const std::string wanted = camelCase(stem, Case::Lower);
  if (wanted.empty() || wanted + suffix.str() != name) {
    const bool isCapitalised = llvm::toLower(name.front()) != name.front();
    diagnostics
        .error(isCapitalised ? Code::FilenameCase : Code::FilenameFormat, module.source->start(),
               "the file name `" + name + "` is not lowerCamelCase followed by " + suffix)
        .help(wanted.empty() ? "" : "rename it to " + wanted + suffix.str());
  }
}

} // namespace

void checkNames(const modules::Module& module, Diagnostics& diagnostics) {
  checkFileName(module, diagnostics);
  NameChecker checker(diagnostics);
  for (const Decl* decl : module.file->decls) {
    checker.check(*decl);
  }
}

} // namespace sigilc::style
