#include "check/flow/label_table.h"

#include "check/context.h"
#include "check/type_search.h"

namespace sigilc::check {

LabelTable::LabelTable(const Program& program)
    : labels_(program.labels), combinedBy_(labels_.size()), byDeclaration_(program.typeDecls.size()) {
  intern({});
  for (const Label* label : labels_) {
    for (const Label* part : label->combines) {
      combinedBy_[part->index].push_back(label);
    }
  }
  const Adjacency held = findHeldDeclarations(program);
  for (const Component& component : findComponents(held)) {
    LabelSet set;
    for (unsigned member : component.nodes) {
      addWithImplied(program.typeDecls[member]->labels, set);
      for (unsigned inner : held[member]) {
        set |= byDeclaration_[inner];
      }
    }
    for (unsigned member : component.nodes) {
      byDeclaration_[member] = set;
    }
  }
}

LabelSet LabelTable::getHeldLabels(const Type* type) {
  auto [entry, isNew] = byType_.try_emplace(type);
  if (LabelSet& set = entry->second; isNew) {
    forEachHeldDeclaration(type, [&](const TypeDecl& decl) { set |= byDeclaration_[decl.index]; });
  }
  return entry->second;
}

void LabelTable::addWithImplied(llvm::ArrayRef<const Label*> labels, LabelSet& set) const {
  for (std::vector<const Label*> pending = labels; !pending.empty();) {
    const unsigned index = pending.back()->index;
    pending.pop_back();
    if (set.test_and_set(index)) {
      llvm::append_range(pending, combinedBy_[index]);
    }
  }
}

std::string LabelTable::spell(const LabelSet& set) const {
  std::vector<llvm::StringRef> names;
  for (unsigned index : set) {
    names.push_back(labels_[index]->name);
  }
  llvm::sort(names);
  return quotedList(names);
}

unsigned LabelTable::intern(const LabelSet& set) {
  std::vector<unsigned> key;
  for (unsigned index : set) {
    key.push_back(index);
  }
  const auto [entry, isNew] = ids_.try_emplace(std::move(key), sets_.size());
  if (isNew) {
    sets_.push_back(set);
  }
  return entry->second;
}

} // namespace sigilc::check
