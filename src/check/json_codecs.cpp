// Codecs are written as Sigil on top of §jsonCodec, then parsed and checked like any other functions. That source
// names nothing of the user's: it sees types, constructors and constraints under names that are given to it here.
#include "check/json_codecs.h"

#include "base/format.h"
#include "check/declarations.h"
#include "check/json_derivability.h"
#include "check/resolver.h"
#include "syntax/parse.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>

namespace sigilc::check {
namespace {

/// Expressions for the two functions of one type.
struct Codec {
  std::string encoder;
  std::string decoder;
};

/// The bodies of a named type's functions, whose parameters are `value` and `json`.
using Bodies = Codec;

class CodecWriter {
public:
  CodecWriter(Context& context, ModuleScope& home, const ModuleScope& library)
      : context_(context), types_(context.program.types), home_(home), derivability_(context.program) {
    scope_.module = home.module;
    scope_.types = library.types;
    scope_.values = library.values;
    // Public signatures show the types that users know, not the library's short names for them.
    scope_.givenTypes = {{"Json", library.types.lookup("Json")->definition},
                         {"Error", library.types.lookup("Decoded")->definition->parts[1]}};
  }

  void derive(const syntax::DeriveDecl& written) {
    place_ = written.target->range;
    const Type* type = Resolver(context_, home_).type(*written.target);
    if (type->has(Type::HasError)) {
      return;
    }
    if (const std::optional<JsonObstacle> obstacle = derivability_.obstacleTo(type)) {
      refuse(*obstacle);
    }
    const llvm::StringRef name = written.target->name.name.text;
    for (llvm::StringRef verb : syntax::DeriveDecl::verbs) {
      exported_.emplace_back((verb + name).str(), place_);
    }
    if (!isSound_ || !derived_.insert(name).second) {
      return;
    }
    const Codec codec = codecOf(type);
    const std::string given = nameOf(type);
    text_ += std::format("λdecode{0}(json:Json)=>Result[{1},Error]={2}(json)\nλencode{0}(value:{1})=>Json={3}(value)\n"
                         "λparse{0}(input:String)=>Result[{1},Error]=fromText({2},input)\n"
                         "λstringify{0}(value:{1})=>String=toText({3}(value))\n",
                         name, given, codec.decoder, codec.encoder);
  }

  void finish() {
    const SourceFile& home = *home_.source().source;
    const SourceFile& source =
        context_.sources.add(home.path() + " (derive json)", home.displayName() + " (derive json)", text_);
    const syntax::File* file =
        isSound_ ? syntax::parse(source, syntax::Dialect::User, context_.program.arena, context_.diagnostics) : nullptr;
    if (file) {
      declareValues(context_, scope_, *file);
      checkBodies(context_, scope_);
    }
    for (auto [function, written] : scope_.functions) {
      function->isDerived = function->isTotal = true;
    }
    for (const auto& [text, range] : exported_) {
      const syntax::Name name{context_.program.arena.save(text), range};
      if (auto [entry, isNew] = home_.values.try_emplace(name.text, scope_.values.lookup(text));
          !isNew && declarationOf(entry->second)) {
        context_.duplicate(Code::DuplicateFunction, name, declarationOf(entry->second)->nameRange);
      }
    }
  }

private:
  void refuse(const JsonObstacle& obstacle) {
    if (std::exchange(isSound_, false) && !obstacle.type->has(Type::HasError)) {
      context_.error(Code::DeriveJson, place_,
                     "cannot derive JSON for " + quoted(toString(obstacle.type)) + ": " + obstacle.why);
    }
  }

  llvm::StringRef newName(llvm::StringRef stem) {
    return context_.program.arena.save(stem.str() + std::to_string(++names_));
  }

  std::string nameOf(const Type* type) {
    const llvm::StringRef name = newName("Type");
    (*scope_.givenTypes)[name] = type;
    return name.str();
  }

  std::string nameOf(llvm::StringRef stem, Value value) {
    const llvm::StringRef name = newName(stem);
    scope_.values[name] = value;
    return name.str();
  }

  Codec codecOf(const Type* type) {
    switch (type->kind) {
    case TypeKind::Bool: return {"fromBool", "toBool"};
    case TypeKind::Int: return {"fromInt", "toInt"};
    case TypeKind::Float: return {"fromFloat", "toFloat"};
    case TypeKind::String: return {"fromString", "toString"};
    default: break;
    }
    if (auto found = codecs_.find(type); found != codecs_.end()) {
      return found->second;
    }
    const Bodies bodies = bodiesOf(type);
    const std::string stem = type->decl ? type->decl->name.str() : "Items";
    const Codec codec{newName("write" + stem).str(), newName("read" + stem).str()};
    const auto body = [](const std::string& text) {
      return (llvm::StringRef(text).starts_with("match ") ? " " : "=") + text;
    };
    text_ += std::format("λ{0}(value:{2})=>Json{3}\nλ{1}(json:Json)=>Decoded[{2}]{4}\n", codec.encoder, codec.decoder,
                         nameOf(type), body(bodies.encoder), body(bodies.decoder));
    return codecs_[type] = codec;
  }

  Bodies container(llvm::StringRef kind, const Codec& item) {
    return {std::format("from{0}({1},value)", kind, item.encoder), std::format("to{0}({1},json)", kind, item.decoder)};
  }

  Bodies bodiesOf(const Type* type) {
    if (type->is(TypeKind::List)) {
      return container("List", codecOf(type->element()));
    }
    if (type->is(TypeKind::Map)) {
      return container("Map", codecOf(type->value()));
    }
    if (type->decl == context_.program.option) {
      return container("Option", codecOf(type->element()));
    }
    if (type->is(TypeKind::Sum)) {
      return sumBodies(type);
    }
    const Type* definition = types_.unfold(type);
    Bodies bodies = definition->is(TypeKind::Record) ? recordBodies(definition) : codecOf(definition);
    if (!definition->is(TypeKind::Record)) {
      bodies.encoder += "(value)";
      bodies.decoder += "(json)";
    }
    if (const TypeDecl& decl = *type->decl; decl.constraint) {
      const std::string message =
          ("constraint failed for " + decl.name + ": " + context_.sources.text(decl.constraint->range)).str();
      bodies.decoder = std::format("checked(({0}:Decoded[{1}]),{2},{3})", bodies.decoder, nameOf(definition),
                                   nameOf("holds", constraintFunction(decl)), nameOf("message", textConstant(message)));
    }
    return bodies;
  }

  /// Decodes each part, and builds the value from `part0`, `part1`… unless one of them fails.
  static std::string allParts(llvm::ArrayRef<std::string> attempts, llvm::StringRef built) {
    std::string text = "{";
    std::vector<std::string> results;
    std::vector<std::string> successes;
    std::vector<std::string> errors;
    for (const std::string& attempt : attempts) {
      const std::size_t index = results.size();
      text += std::format("l result{0}={1};", index, attempt);
      results.push_back(std::format("result{0}", index));
      successes.push_back(std::format("Ok(part{0})", index));
      errors.push_back(std::format("errorOf(result{0})", index));
    }
    const auto tuple = [](llvm::ArrayRef<std::string> items) {
      return items.size() == 1 ? items.front() : "(" + llvm::join(items, ",") + ")";
    };
    return attempts.empty() ? "Ok(" + built.str() + ")"
                            : text + "match " + tuple(results) + "{" + tuple(successes) + "=>Ok(" + built.str() +
                                  ")|_=>Err(firstError([" + llvm::join(errors, ",") + "]))}}";
  }

  Bodies recordBodies(const Type* record) {
    std::vector<std::string> keys;
    std::vector<std::string> entries;
    std::vector<std::string> attempts;
    std::vector<std::string> fields;
    for (auto [name, type] : llvm::zip(record->names, record->parts)) {
      const Codec codec = codecOf(type);
      keys.push_back(std::format("\"{0}\"", name));
      entries.push_back(std::format("\"{0}\"↦{1}(value.{0})", name, codec.encoder));
      attempts.push_back(std::format("field({0},fields,\"{1}\")", codec.decoder, name));
      fields.push_back(std::format("{0}:part{1}", name, fields.size()));
    }
    return {"fromFields({" + (entries.empty() ? "↦" : llvm::join(entries, ",")) + "})",
            "match exactObject(json,[" + llvm::join(keys, ",") + "]){Err(error)=>Err(error)|Ok(fields)=>" +
                allParts(attempts, "{" + llvm::join(fields, ",") + "}") + "}"};
  }

  Bodies sumBodies(const Type* sum) {
    std::vector<std::string> encodings;
    std::string decodings;
    for (const Variant& variant : sum->decl->variants) {
      const std::string constructor = nameOf("Variant", &variant);
      std::vector<std::string> parts;
      std::vector<std::string> encoded;
      std::vector<std::string> attempts;
      for (const Type* payload : variant.payload) {
        const Codec codec = codecOf(types_.substitute(payload, {sum->parts, {}}));
        if (isJsonWrapper(*sum->decl)) {
          return {"match value{" + constructor + "(part)=>" + codec.encoder + "(part)}",
                  allParts(codec.decoder + "(json)", constructor + "(part0)")};
        }
        attempts.push_back(std::format("item({0},{1},values)", codec.decoder, parts.size()));
        parts.push_back(std::format("part{0}", parts.size()));
        encoded.push_back(codec.encoder + "(" + parts.back() + ")");
      }
      const std::string built = constructor + "(" + llvm::join(parts, ",") + ")";
      encodings.push_back(
          std::format("{0}=>fromVariant(\"{1}\",[{2}])", built, variant.name, llvm::join(encoded, ",")));
      decodings +=
          std::format("Ok((\"{0}\",values)) when #values={1}=>{2}|Ok((\"{0}\",_))=>Err(wrongCount({1},\"{0}\"))|",
                      variant.name, parts.size(), allParts(attempts, built));
    }
    return {"match value{" + llvm::join(encodings, "|") + "}",
            "match toVariant(json){" + decodings + "Ok((tag,_))=>Err(unknownTag(tag))|Err(error)=>Err(error)}"};
  }

  const Function* constraintFunction(const TypeDecl& decl) {
    auto* function = context_.declare<Function>(home_, {newName("is" + decl.name.str()), decl.nameRange}, decl.range);
    function->generics = decl.generics;
    function->type = types_.function(decl.definition, {}, types_.basic(TypeKind::Bool));
    function->parameters = decl.constraintValue;
    function->body = decl.constraint;
    function->localCount = decl.constraintLocalCount;
    function->isDerived = true;
    enlist(function, context_.program.functions, home_.module->functions);
    return function;
  }

  /// Source text stays out of the generated source.
  const Constant* textConstant(llvm::StringRef text) {
    auto* literal = context_.program.arena.make<LiteralExpr>();
    literal->range = place_;
    literal->type = types_.basic(TypeKind::String);
    literal->value.text = context_.program.arena.save(text);
    auto* constant = context_.declare<Constant>(home_, {newName("constraintFailed"), place_}, place_);
    constant->type = literal->type;
    constant->value = literal;
    enlist(constant, context_.program.constants, home_.module->constants);
    return constant;
  }

  Context& context_;
  TypeStore& types_;
  ModuleScope& home_;
  JsonDerivability derivability_;
  ModuleScope scope_;
  std::string text_;
  Range place_;
  bool isSound_ = true;
  unsigned names_ = 0;
  llvm::DenseMap<const Type*, Codec> codecs_;
  llvm::StringSet<> derived_;
  std::vector<std::pair<std::string, Range>> exported_;
};

} // namespace

void deriveCodecs(Context& context, ModuleScope& scope) {
  const auto decls = scope.decls<syntax::DeriveDecl>();
  if (decls.empty()) {
    return;
  }
  const ModuleScope* library = context.library(syntax::Root::Stdlib, "jsonCodec");
  if (!library) {
    context.error(Code::DeriveJson, decls.front()->range, "this needs `§jsonCodec`, which the library lacks");
    return;
  }
  CodecWriter writer(context, scope, *library);
  for (const auto* decl : decls) {
    writer.derive(*decl);
  }
  writer.finish();
}

} // namespace sigilc::check
