#include "syntax/printer.h"

#include <llvm/ADT/STLExtras.h>

#include <tuple>

namespace sigilc::syntax {
namespace {

using llvm::cast;

std::string labelText(const QualifiedName& label) {
  const Import* module = label.module;
  if (module == nullptr) {
    return label.name.text.str();
  }
  return spelling(module->root).str() + (module->root == Root::Types ? "" : module->path.str()) + '.' +
         label.name.text.str();
}

} // namespace

Printed Printer::print(const Decl& decl) {
  anchor(decl.range.begin);
  write(decl.isInternal ? "internal " : "");
  declaration(decl);
  anchor(decl.range.end);
  out_.lineEnds.push_back(out_.text.size());
  return std::exchange(out_, {});
}

void Printer::declaration(const Decl& decl) {
  switch (decl.kind) {
  case DeclKind::Function: return function(cast<FunctionDecl>(decl));
  case DeclKind::Const: return constant(cast<ConstDecl>(decl));
  case DeclKind::Type: return typeDecl(cast<TypeDecl>(decl));
  case DeclKind::Protocol: return protocol(cast<ProtocolDecl>(decl));
  case DeclKind::Extern: return external(cast<ExternDecl>(decl));
  case DeclKind::FeatureFlag: return featureFlag(cast<FeatureFlagDecl>(decl));
  case DeclKind::Rule: return rule(cast<RuleDecl>(decl));
  case DeclKind::Test: return test(cast<TestDecl>(decl));
  case DeclKind::Derive: write("derive json "); return type(*cast<DeriveDecl>(decl).target, 0);
  case DeclKind::Effect:
    write("effect ");
    name(decl.name);
    write("=");
    return effects(declaredEffects(cast<EffectDecl>(decl).effects, decl.name.text));
  case DeclKind::Label:
    write("label ");
    name(decl.name);
    if (const List<QualifiedName> combines = cast<LabelDecl>(decl).combines; !combines.empty()) {
      write(" combines ");
      labels(combines);
    }
    return;
  }
}

void Printer::function(const FunctionDecl& function) {
  write(function.isTransform ? "transform " : "");
  if (function.mode != file_.defaultMode) {
    write(function.mode == Mode::Total ? "total " : "ordinary ");
  }
  write("λ");
  name(function.name);
  typeParameters(function.typeParameters);
  parameters(function.signature.parameters, 0);
  result(declaredEffects(function.signature.effects), *function.signature.result, 0);
  clause("requires ", function.precondition);
  clause("decreases ", function.measure);
  clause("ensures ", function.postcondition);
  if (function.precondition == nullptr && function.measure == nullptr && function.postcondition == nullptr) {
    return body(*function.body, 0);
  }
  newline(0);
  write(llvm::isa<MatchExpr>(function.body) ? "" : "=");
  expr(*function.body, 0);
}

void Printer::clause(const char* keyword, const Expr* condition) {
  if (condition == nullptr) {
    return;
  }
  newline(0);
  write(keyword);
  if (const auto* tuple = llvm::dyn_cast<TupleExpr>(condition)) {
    write("(");
    separated(tuple->elements, ", ", [&](const Expr* element) { expr(*element, 0); });
    write(")");
  } else {
    expr(*condition, 0);
  }
}

void Printer::constant(const ConstDecl& constant) {
  write("c ");
  name(constant.name);
  write("=(");
  expr(*constant.value, 0);
  write(":");
  type(*constant.type, 0);
  write(")");
}

void Printer::typeDecl(const TypeDecl& decl) {
  write(decl.isNative ? "native t " : "t ");
  name(decl.name);
  typeParameters(decl.typeParameters);
  write(decl.form == TypeForm::Opaque ? "" : "=");
  if (decl.form == TypeForm::Alias) {
    type(*decl.aliased, 0);
  } else if (decl.form == TypeForm::Record) {
    bracketed("{}", decl.fields, 0, [&](const FieldType& field, unsigned inner) {
      name(field.name);
      write(":");
      type(*field.type, inner);
    });
  }
  separated(decl.variants, "|", [&](const Variant& variant) {
    name(variant.name);
    types("()", variant.payload, 0);
  });
  if (decl.constraint != nullptr) {
    write(" where ");
    expr(*decl.constraint, 0);
  }
  if (!decl.labels.empty()) {
    write(" label ");
    labels(decl.labels);
  }
}

void Printer::protocol(const ProtocolDecl& protocol) {
  write("protocol ");
  name(protocol.name);
  std::vector<Transition> transitions = protocol.transitions.vec();
  llvm::stable_sort(transitions, [](const Transition& a, const Transition& b) {
    return std::tie(a.from.text, a.to.text) < std::tie(b.from.text, b.to.text);
  });
  for (const Transition& transition : transitions) {
    newline(1);
    name(transition.from);
    write(" → ");
    name(transition.to);
    write(" via ");
    EffectAliases::Names via = textsOf(transition.via);
    llvm::sort(via);
    separated(via, ", ", [&](llvm::StringRef function) { write(function); });
  }
  newline(1);
  write("initial = ");
  name(protocol.initial);
  newline(1);
  write("terminal = ");
  name(protocol.terminal);
}

void Printer::external(const ExternDecl& external) {
  write("e ");
  name(external.name);
  if (!external.isTyped) {
    return;
  }
  write(":{");
  separated(external.members, ",", [&](const ExternMember& member) {
    name(member.name);
    write(member.subscribes ? ": subscribes " : ":");
    write(member.faults ? "faults " : "");
    write(member.suspends ? "suspends " : "");
    if (const auto* function = llvm::dyn_cast<FunctionType>(member.type)) {
      write("λ");
      typeParameters(member.typeParameters);
      functionType(*function, member.owned, 0);
    } else {
      type(*member.type, 0);
    }
  });
  write("}");
}

void Printer::featureFlag(const FeatureFlagDecl& flag) {
  write("featureFlag ");
  name(flag.name);
  write(":");
  type(*flag.type, 0);
  newline(1);
  write("createdAt ");
  anchor(flag.createdAt.range.begin);
  quoted(flag.createdAt.text, '"');
  newline(1);
  write("default ");
  expr(*flag.defaultValue, 1);
}

void Printer::labels(List<QualifiedName> labels) {
  std::vector<std::string> texts;
  llvm::transform(labels, std::back_inserter(texts), labelText);
  llvm::sort(texts);
  write(texts.size() == 1 ? "" : "[");
  separated(texts, ",", [&](const std::string& text) { write(text); });
  write(texts.size() == 1 ? "" : "]");
}

void Printer::rule(const RuleDecl& rule) {
  write("rule ");
  labels(rule.labels);
  write(" for ");
  name(rule.boundary);
  if (rule.action == RuleAction::Through) {
    write("=Through(");
    name(rule.transform);
    write(")");
  } else {
    write(rule.action == RuleAction::Allow ? "=Allow()" : "=Block()");
  }
}

void Printer::test(const TestDecl& test) {
  write("test ");
  quoted(test.name.text, '"');
  if (!test.effects.empty()) {
    write(" =>");
    effects(aliases_.spell(textsOf(test.effects)));
  }
  if (!test.world.empty()) {
    write(" world {");
    for (const ConstDecl* entry : test.world) {
      newline(1);
      constant(*entry);
    }
    newline(0);
    write("}");
  }
  write(" ");
  block(*test.body, 0);
}

} // namespace sigilc::syntax
