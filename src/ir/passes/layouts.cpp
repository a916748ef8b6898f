#include "ir/passes/passes.h"
#include "ir/walk.h"

#include <llvm/ADT/STLExtras.h>

namespace sigilc::ir {
namespace {

/// Past this many words, sharing a box is cheaper than copying.
constexpr unsigned maxUnboxedWords = 8;

bool hasOnlyEmptyVariants(const Type& type) {
  return llvm::all_of(type.variants, [](const Variant& variant) { return variant.fields.empty(); });
}

class LayoutChooser {
public:
  explicit LayoutChooser(TypeTable& types) : types_(types), words_(types.size()) {}

  void run() {
    std::vector<std::vector<unsigned>> parts(types_.size());
    for (const Type& type : types_)
      for (const Type* part : type.parts())
        parts[type.id].push_back(part->id);
    for (const Component& component : findComponents(parts)) {
      if (component.hasCycle)
        breakCycle(component);
      bool mayHoldItself = false;
      for (const unsigned id : component.nodes) {
        const Type& type = types_[id];
        measure(type);
        mayHoldItself |= type.is(TypeKind::Function) || type.is(TypeKind::Opaque) ||
                         (component.hasCycle && type.is(TypeKind::List)) ||
                         llvm::any_of(parts[id], [&](unsigned part) { return types_[part].mayHoldItself; });
      }
      for (const unsigned id : component.nodes)
        types_[id].mayHoldItself = mayHoldItself;
    }
  }

private:
  /// Boxes every declared type of the cycle, even one that recurs through a list: freeing a box never recurses deeply.
  void breakCycle(const Component& component) {
    for (const unsigned id : component.nodes) {
      Type& type = types_[id];
      const bool isDeclared = type.is(TypeKind::Record) || type.is(TypeKind::Sum);
      if (isDeclared && (!type.isNative || type.arguments.empty()))
        box(type);
    }
  }

  void box(Type& type) {
    type.layout = type.variants.size() == 1 && !type.isNative ? Layout::BoxedStruct : Layout::BoxedUnion;
    type.isCounted = true;
    words_[type.id] = 1;
  }

  /// Settles the layout, and gives a rough size.
  unsigned measure(const Type& constType) {
    Type& type = types_[constType.id];
    unsigned& words = words_[type.id];
    if (words != 0)
      return words;
    if (type.variants.empty()) {
      type.isCounted = !type.isScalar() && !type.is(TypeKind::Region) && !type.is(TypeKind::Range);
      return words = type.is(TypeKind::String) || type.is(TypeKind::List) ? 2 : 1;
    }
    if (type.is(TypeKind::Sum) && !type.isNative && hasOnlyEmptyVariants(type)) {
      type.layout = Layout::Enum;
      return words = 1;
    }
    const bool hasTag = type.variants.size() > 1 || type.isNative;
    type.layout = hasTag ? Layout::Union : Layout::Struct;
    const unsigned payload = measurePayload(type);
    words = std::max(1U, payload + (hasTag ? 1 : 0));
    const bool isLarge = payload > maxUnboxedWords || type.isWide();
    if (isLarge && !type.isNative && !type.isCallFrame && !type.is(TypeKind::Tuple))
      box(type);
    return words;
  }

  unsigned measurePayload(Type& type) {
    unsigned largest = 0;
    for (const Variant& variant : type.variants) {
      unsigned words = 0;
      for (const Field& field : variant.fields) {
        words += measure(*field.type);
        type.isCounted |= field.type->isCounted;
      }
      largest = std::max(largest, words);
    }
    return largest;
  }

  TypeTable& types_;
  std::vector<unsigned> words_;
};

} // namespace

void chooseLayouts(TypeTable& types) { LayoutChooser(types).run(); }

} // namespace sigilc::ir
