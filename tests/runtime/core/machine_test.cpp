#include "sigil/core/machine.h"
#include "support/folder.h"

using sigilc::testing::Folder;

TEST_CASE_FIXTURE(Folder, "the memory limit is the least among a cgroup and its ancestors") {
  const auto readLimit = [&](const std::string& membership) {
    write("membership", membership);
    return sigil::detail::readCgroupMemoryLimit(path("membership").c_str(), root().c_str());
  };
  write("jobs/memory.max", "3000\n");
  write("jobs/nightly/memory.max", "max\n");
  write("jobs/small/memory.max", "2000\n");
  write("memory/batch/memory.limit_in_bytes", "1000\n");
  CHECK(readLimit("0::/\n") == SIZE_MAX);
  CHECK(readLimit("0::/jobs/nightly\n") == 3000);
  CHECK(readLimit("0::/jobs/small\n") == 2000);
  CHECK(readLimit("5:cpu,cpuacct:/jobs\n4:memory:/batch/step\n0::/\n") == 1000);
  // A container sees its own group at the mount point.
  write("memory.max", "500\n");
  CHECK(readLimit("0::/docker/1234\n") == 500);
}
