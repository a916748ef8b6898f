#include "sigil/core/machine.h"

#include <algorithm>
#include <array>
#include <climits>
#include <cstdio>
#include <fcntl.h>
#include <ranges>
#include <string_view>
#include <sys/sysinfo.h>
#include <unistd.h>

namespace sigil::detail {
namespace {

/// The start of a file, terminated; empty if it cannot be read. Not through a FILE, whose buffer would lie in the heap
/// just behind the block that is about to grow.
template <std::size_t Capacity>
std::array<char, Capacity> readFileStart(const char* path) {
  std::array<char, Capacity> text{};
  if (const int file = open(path, O_RDONLY | O_CLOEXEC); file >= 0) {
    [[maybe_unused]] const ssize_t size = read(file, text.data(), Capacity - 1);
    close(file);
  }
  return text;
}

std::size_t readNumber(const char* path, const char* format, std::size_t fallback) {
  std::size_t number = fallback;
  std::sscanf(readFileStart<64>(path).data(), format, &number);
  return number;
}

/// The least limit of `group` and its ancestors. A container may see only some of their directories.
std::size_t readLeastLimit(const char* mountPoint, const char* hierarchy, std::string_view group,
                           const char* fileName) {
  for (std::size_t limit = SIZE_MAX;; group = group.substr(0, group.rfind('/'))) {
    char path[PATH_MAX];
    std::snprintf(path, sizeof path, "%s%s%.*s/%s", mountPoint, hierarchy, static_cast<int>(group.size()), group.data(),
                  fileName);
    limit = std::min(limit, readNumber(path, "%zu", SIZE_MAX));
    if (!group.contains('/'))
      return limit;
  }
}

std::size_t measureMachineMemory() {
  struct sysinfo system{};
  sysinfo(&system);
  const std::size_t installed = (system.totalram + system.totalswap) * system.mem_unit;
  return std::min(installed, readCgroupMemoryLimit("/proc/self/cgroup", "/sys/fs/cgroup"));
}

} // namespace

std::size_t readCgroupMemoryLimit(const char* membershipPath, const char* mountPoint) {
  const auto membership = readFileStart<8192>(membershipPath);
  std::size_t limit = SIZE_MAX;
  // Each line is "id:controllers:group", and that of cgroup v2 has no controllers.
  for (const auto characters : std::views::split(std::string_view(membership.data()), '\n')) {
    const std::string_view line(characters);
    const std::string_view group = line.substr(line.find(':', line.find(':') + 1) + 1);
    if (line.starts_with("0::"))
      limit = std::min(limit, readLeastLimit(mountPoint, "", group, "memory.max"));
    else if (line.contains(":memory:"))
      limit = std::min(limit, readLeastLimit(mountPoint, "/memory", group, "memory.limit_in_bytes"));
  }
  return limit;
}

std::size_t machineMemory() {
  static const std::size_t size = measureMachineMemory();
  return size;
}

std::size_t residentMemory() { return readNumber("/proc/self/statm", "%*u %zu", 0) * getpagesize(); }

} // namespace sigil::detail
