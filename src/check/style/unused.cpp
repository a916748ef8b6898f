// Declarations that a program never reaches.
#include "check/style/rules.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringSet.h>

namespace sigilc::style {
namespace {

using namespace syntax;
using llvm::dyn_cast;

/// The runtime reads these constants although no code names them.
bool configuresWorld(const Decl& decl) {
  const auto* constant = dyn_cast<ConstDecl>(&decl);
  const auto* type = constant != nullptr ? dyn_cast<NamedType>(constant->type) : nullptr;
  const Import* module = type != nullptr ? type->name.module : nullptr;
  return (constant != nullptr && decl.name.text == "world") ||
         (module != nullptr && ((module->root == Root::Stdlib && module->path == "topology") ||
                                (module->root == Root::World && module->path == "runtime")));
}

bool isRoot(const Decl& decl) {
  return llvm::isa<TestDecl, RuleDecl>(decl) || (llvm::isa<FunctionDecl>(decl) && decl.name.text == "main") ||
         configuresWorld(decl);
}

class Reachability {
public:
  explicit Reachability(const File& file) {
    for (const Decl* decl : file.decls) {
      declare(*decl);
    }
    for (const Decl* decl : file.decls) {
      reach(isRoot(*decl) ? decl : nullptr);
    }
    while (!pending_.empty()) {
      follow(*pending_.pop_back_val());
    }
  }

  bool reaches(const Decl& decl) const { return reached_.contains(&decl); }

private:
  void declare(const Decl& decl) {
    if (llvm::isa<FunctionDecl, ConstDecl, FeatureFlagDecl, ExternDecl>(decl)) {
      values_[decl.name.text] = &decl;
    } else if (llvm::isa<LabelDecl>(decl)) {
      labels_[decl.name.text] = &decl;
    } else if (const auto* type = dyn_cast<TypeDecl>(&decl)) {
      types_[decl.name.text] = &decl;
      for (const Variant& variant : type->variants) {
        values_[variant.name.text] = &decl;
      }
    } else if (const auto* derive = dyn_cast<DeriveDecl>(&decl)) {
      for (llvm::StringRef verb : DeriveDecl::verbs) {
        values_[(verb + derive->target->name.name.text).str()] = &decl;
      }
    }
  }

  void reach(const Decl* decl) {
    if (decl != nullptr && reached_.insert(decl).second) {
      pending_.push_back(decl);
    }
  }

  void reach(const llvm::StringMap<const Decl*>& space, const QualifiedName& name) {
    if (name.module == nullptr) {
      reach(space.lookup(name.name.text));
    } else if (name.module->root == Root::Extern) {
      reach(values_.lookup(name.module->path));
    }
  }

  void reachLabels(List<QualifiedName> labels) {
    for (const QualifiedName& label : labels) {
      reach(labels_, label);
    }
  }

  void follow(const Decl& decl) {
    if (const auto* rule = dyn_cast<RuleDecl>(&decl)) {
      reachLabels(rule->labels);
      reach(values_, rule->boundary);
      reach(values_, rule->transform);
    } else if (const auto* type = dyn_cast<TypeDecl>(&decl)) {
      reachLabels(type->labels);
    } else if (const auto* label = dyn_cast<LabelDecl>(&decl)) {
      reachLabels(label->combines);
    }
    llvm::StringSet<> parameters;
    if (const auto* function = dyn_cast<FunctionDecl>(&decl)) {
      for (const Parameter& parameter : function->signature.parameters) {
        parameters.insert(parameter.name.text);
      }
    }
    const auto inExpr = [&](const Expr& expr) {
      if (const auto* name = dyn_cast<NameExpr>(&expr); name != nullptr && !parameters.contains(bareName(expr))) {
        reach(values_, name->name);
      }
    };
    const auto inPattern = [&](const Pattern& pattern) {
      if (const auto* constructor = dyn_cast<ConstructorPattern>(&pattern)) {
        reach(values_, constructor->name);
      }
    };
    const auto inType = [&](const Type& type) {
      if (const auto* named = dyn_cast<NamedType>(&type)) {
        reach(types_, named->name);
      }
    };
    walk(decl, {inExpr, inPattern, inType});
  }

  llvm::StringMap<const Decl*> values_;
  llvm::StringMap<const Decl*> types_;
  llvm::StringMap<const Decl*> labels_;
  llvm::DenseSet<const Decl*> reached_;
  llvm::SmallVector<const Decl*> pending_;
};

} // namespace

void checkUnusedDeclarations(const modules::Module& module, Diagnostics& diagnostics) {
  // Without a root everything is unused, and the missing `main` is the one error.
  if (module.isLibFile() || llvm::none_of(module.file->decls, [](const Decl* decl) { return isRoot(*decl); })) {
    return;
  }
  const Reachability reachability(*module.file);
  for (const Decl* decl : module.file->decls) {
    if (!reachability.reaches(*decl) && !llvm::isa<DeriveDecl, ProtocolDecl, EffectDecl>(decl)) {
      diagnostics
          .error(llvm::isa<ExternDecl>(decl) ? Code::UnusedExtern : Code::UnusedDeclaration, decl->name.range,
                 "neither `main` nor a test reaches `" + decl->name.text + "`")
          .help("remove it, or move it to a .lib.sigil file");
    }
  }
}

} // namespace sigilc::style
