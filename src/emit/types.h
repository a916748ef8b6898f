// The C++ spelling and definitions of a program's types. A file defines only those that it spells.
#pragma once

#include "emit/code.h"
#include "emit/identifiers.h"
#include "ir/types.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>

#include <set>

namespace sigilc::emit {

/// What the runtime may ask of a value, through a function that its type supplies.
enum class Protocol : std::uint8_t { Equality, Hash, Show };

class TypeWriter {
public:
  /// Claims its names in `globals`, and adds the native modules whose types it spells to `modules`.
  TypeWriter(NameScope& globals, std::set<std::string>& modules) : globals_(globals), modules_(modules) {}

  /// Forgets what has been used. Names stay the same in all files.
  void startFile();

  const std::string& spell(const ir::Type& type) { return namesOf(type).type; }
  /// What builds or selects a variant: its struct, or its enumerator.
  const std::string& variant(const ir::Type& type, unsigned index) { return namesOf(type).variants[index]; }
  /// `<A, B>`, or nothing.
  std::string templateArguments(llvm::ArrayRef<const ir::Type*> types);
  void require(const ir::Type& type, Protocol protocol);

  void writeDefinitions(Code& code);
  /// They go outside the program's namespace.
  void writeTraits(Code& code);

private:
  struct Names {
    std::string type;
    std::vector<std::string> variants;
  };

  const Names& namesOf(const ir::Type& type);
  void noteUse(const ir::Type& type);
  std::string spellBuiltIn(const ir::Type& type);
  void nameNative(const ir::Type& type, Names& names);
  void nameGenerated(const ir::Type& type, Names& names);
  void declare(const ir::Type& type, Code& code);
  void defineInOrder(const ir::Type& type, llvm::DenseSet<const ir::Type*>& seen, Code& code);
  void defineStructs(const ir::Type& type, Code& code);

  // protocols.cpp
  void writeProtocols(Code& code);
  static Doc protocolHead(Protocol protocol, const std::string& type, bool namesParameters);
  static void writeEnumProtocol(const ir::Type& type, Protocol protocol, Code& code);
  static void writeStructProtocol(const ir::Type& type, unsigned variant, Protocol protocol, Code& code);

  NameScope& globals_;
  std::set<std::string>& modules_;
  std::map<const ir::Type*, Names> names_;
  llvm::DenseSet<const ir::Type*> used_;
  std::vector<const ir::Type*> generated_;
  std::set<std::pair<const ir::Type*, Protocol>> required_;
  std::vector<std::pair<const ir::Type*, Protocol>> toSupply_;
};

/// Whether the type's definition is written by the compiler, not found in the runtime.
bool isGenerated(const ir::Type& type);
/// `_Int_List_String`: a short label for an instance, fit for an identifier.
std::string instanceLabel(llvm::ArrayRef<const ir::Type*> arguments);

} // namespace sigilc::emit
