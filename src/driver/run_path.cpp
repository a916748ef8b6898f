#include "driver/run_path.h"

#include "driver/files.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>

#include <cstring>
#include <elf.h>

namespace sigilc::driver {
namespace {

/// The records of type T that lie within `size` bytes from `offset`.
template <class T>
std::vector<T> readRecords(llvm::StringRef file, size_t offset, size_t size) {
  const llvm::StringRef bytes = file.substr(offset, size);
  std::vector<T> records(bytes.size() / sizeof(T));
  std::copy_n(bytes.data(), records.size() * sizeof(T), reinterpret_cast<char*>(records.data()));
  return records;
}

bool isRunPath(const Elf64_Dyn& entry) { return entry.d_tag == DT_RPATH || entry.d_tag == DT_RUNPATH; }

bool isRunPathUsed(llvm::ArrayRef<Elf64_Dyn> entries, llvm::StringRef stringTable) {
  const auto getString = [&](const Elf64_Dyn& entry) { return stringTable.substr(entry.d_un.d_val).split('\0').first; };
  for (const Elf64_Dyn& runPath : llvm::make_filter_range(entries, isRunPath))
    for (const llvm::StringRef directory : llvm::split(getString(runPath), ':'))
      for (const Elf64_Dyn& entry : entries)
        if (directory.contains('$') ||
            (entry.d_tag == DT_NEEDED && llvm::sys::fs::exists(joinPath(directory, getString(entry)))))
          return true;
  return false;
}

} // namespace

void removeUnusedRunPath(std::string& executable) {
  const llvm::StringRef file = executable;
  const auto header = readRecords<Elf64_Ehdr>(file, 0, sizeof(Elf64_Ehdr));
  if (header.empty() || !file.starts_with(ELFMAG) || header[0].e_ident[EI_CLASS] != ELFCLASS64)
    return;
  const auto sections = readRecords<Elf64_Shdr>(file, header[0].e_shoff, header[0].e_shnum * sizeof(Elf64_Shdr));
  const auto dynamic = std::ranges::find(sections, Elf64_Word{SHT_DYNAMIC}, &Elf64_Shdr::sh_type);
  if (dynamic == sections.end() || dynamic->sh_link >= sections.size())
    return;
  auto entries = readRecords<Elf64_Dyn>(file, dynamic->sh_offset, dynamic->sh_size);
  if (entries.empty() || isRunPathUsed(entries, file.substr(sections[dynamic->sh_link].sh_offset)))
    return;
  // The freed entries become DT_NULL, which ends the table.
  std::ranges::fill(std::ranges::remove_if(entries, isRunPath), Elf64_Dyn{});
  std::memcpy(executable.data() + dynamic->sh_offset, entries.data(), entries.size() * sizeof(Elf64_Dyn));
}

} // namespace sigilc::driver
