#include "check/context.h"

#include <llvm/ADT/StringExtras.h>

#include <numeric>

namespace sigilc::check {

const ModuleScope* Context::library(syntax::Root root, llvm::StringRef path) const {
  const modules::Module* module = graph.findLibrary(root, path);
  return module && scopeOf(*module).module ? &scopeOf(*module) : nullptr;
}

void Context::duplicate(Code code, const syntax::Name& name, Range first) {
  error(code, name.range, quoted(name.text) + " is declared twice")
      .help("rename or remove one of them")
      .note(first, "the other declaration is here");
}

const Type* Context::withinLimits(const Type* type, Range range) {
  if (type->size <= maxTypeSize && type->depth <= maxTypeDepth) {
    return type;
  }
  error(Code::TypeTooLarge, range,
        type->size > maxTypeSize ? "this type has more than " + counted(maxTypeSize, "part")
                                 : "this type is nested more than " + counted(maxTypeDepth, "level") + " deep")
      .help("wrap some of it in a sum type, which counts as one part");
  return program.types.basic(TypeKind::Error);
}

llvm::SmallVector<unsigned, 8> Context::sortFields(llvm::ArrayRef<syntax::Name> names, Code code,
                                                   llvm::StringRef what) {
  llvm::SmallVector<unsigned, 8> order(names.size());
  std::iota(order.begin(), order.end(), 0);
  const auto* misplaced = std::adjacent_find(
      names.begin(), names.end(), [](const auto& left, const auto& right) { return left.text >= right.text; });
  if (misplaced == names.end()) {
    return order;
  }
  llvm::stable_sort(order, [&](unsigned left, unsigned right) { return names[left].text < names[right].text; });
  const auto sameName = [&](unsigned left, unsigned right) { return names[left].text == names[right].text; };
  if (const auto* repeat = std::adjacent_find(order.begin(), order.end(), sameName); repeat != order.end()) {
    error(code, names[repeat[1]].range, "this " + what + " has the field " + quoted(names[*repeat].text) + " twice");
    order.erase(std::unique(order.begin(), order.end(), sameName), order.end());
    return order;
  }
  std::vector<llvm::StringRef> sorted;
  for (unsigned position : order) {
    sorted.push_back(names[position].text);
  }
  error(code, misplaced[1].range,
        quoted(misplaced[1].text) + " must come before " + quoted(misplaced->text) + ": the fields of a " + what +
            " are in alphabetical order")
      .help("write them in this order: " + llvm::join(sorted, ", "));
  return order;
}

const Declaration* declarationOf(const Value& value) {
  if (const auto* function = std::get_if<const Function*>(&value)) {
    return *function;
  }
  if (const auto* constant = std::get_if<const Constant*>(&value)) {
    return *constant;
  }
  if (const auto* member = std::get_if<const ExternMember*>(&value)) {
    return *member;
  }
  const auto* variant = std::get_if<const Variant*>(&value);
  return variant ? (*variant)->owner : nullptr;
}

std::string quoted(const llvm::Twine& text) { return ("`" + text + "`").str(); }

std::string counted(size_t count, llvm::StringRef noun) {
  return std::to_string(count) + " " + noun.str() + (count == 1 ? "" : "s");
}

std::string quotedList(llvm::ArrayRef<llvm::StringRef> names) {
  std::string text;
  for (size_t index = 0; index < std::min(names.size(), maxListedNames); ++index) {
    text += (index == 0 ? "" : index + 1 == names.size() ? " and " : ", ") + quoted(names[index]);
  }
  return names.size() > maxListedNames ? text + " and more" : text;
}

} // namespace sigilc::check
