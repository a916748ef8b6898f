#include "driver/cache.h"

#include "driver/failure.h"
#include "driver/files.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CachePruning.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/raw_ostream.h>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace sigilc::driver {
namespace {

namespace fs = llvm::sys::fs;

/// llvm::pruneCache touches only files whose names begin so.
constexpr llvm::StringLiteral ownPrefix = "llvmcache";

llvm::StringRef setting(const char* name) {
  const char* value = std::getenv(name);
  return value ? value : "";
}

std::string chooseFolder() {
  if (const llvm::StringRef chosen = setting("SIGIL_CACHE_DIR"); !chosen.empty())
    return absolutePath(chosen);
  llvm::SmallString<256> base;
  if (!llvm::sys::path::cache_directory(base) || !llvm::sys::path::is_absolute(base))
    base = joinPath(setting("HOME"), ".cache");
  return absolutePath(joinPath(base, "sigilc"));
}

uint64_t chooseBound() {
  uint32_t megabytes = 1024;
  const llvm::StringRef chosen = setting("SIGIL_CACHE_MB");
  if (!chosen.empty() && (chosen.getAsInteger(10, megabytes) || megabytes == 0))
    throw Failure{ExitStatus::WrongUsage, "SIGIL_CACHE_MB must be a whole number above 0, not '" + chosen.str() + "'"};
  return uint64_t{megabytes} << 20;
}

std::string hashOf(llvm::StringRef contents) {
  return llvm::toHex(llvm::SHA1::hash(llvm::arrayRefFromStringRef(contents)), /*LowerCase=*/true);
}

/// Pruning goes by access times, which most mounts do not keep up.
void markUsed(const std::string& path) { utimensat(AT_FDCWD, path.c_str(), nullptr, 0); }

} // namespace

CacheKey& CacheKey::add(llvm::StringRef part) {
  hash_.update(std::to_string(part.size()) + ':');
  hash_.update(part);
  return *this;
}

CacheKey& CacheKey::addStamp(llvm::StringRef path) {
  fs::file_status status;
  add(path);
  if (fs::status(path, status))
    return *this;
  add(std::to_string(status.getSize()));
  return add(std::to_string(status.getLastModificationTime().time_since_epoch().count()));
}

std::string CacheKey::text() const { return llvm::toHex(llvm::SHA1(hash_).final(), /*LowerCase=*/true); }

Cache::Cache() : folder_(chooseFolder()), maxBytes_(chooseBound()) {
  fs::create_directories(folder_, /*IgnoreExisting=*/true, fs::owner_all);
  fs::file_status status;
  if (fs::status(folder_, status) || !fs::is_directory(status))
    return;
  // Whoever can write here chooses the programs that `sigilc run` runs.
  usable_ = status.getUser() == geteuid() && !(status.permissions() & (fs::group_write | fs::others_write));
  if (!usable_)
    llvm::errs() << "sigilc: warning: not using the cache " << folder_ << ", which other users can write to\n";
}

std::string Cache::fileNamed(llvm::StringRef kind, llvm::StringRef hash) const {
  return joinPath(folder_, (ownPrefix + "-" + kind + "-" + hash).str());
}

std::optional<Cache::Entry> Cache::find(const CacheKey& key) const {
  const std::string keyPath = fileNamed("key", key.text());
  const std::optional<std::string> hash = usable_ ? readFile(keyPath) : std::nullopt;
  if (!hash)
    return std::nullopt;
  std::string path = fileNamed("result", *hash);
  std::optional<std::string> contents = readFile(path);
  if (!contents || hashOf(*contents) != *hash)
    return std::nullopt;
  markUsed(keyPath);
  markUsed(path);
  return Entry{std::move(path), std::move(*contents)};
}

std::optional<std::string> Cache::store(const CacheKey& key, llvm::StringRef contents) const {
  const std::string hash = hashOf(contents);
  std::string path = fileNamed("result", hash);
  if (!usable_ || replaceFile(path, contents, FileMode::Private) ||
      replaceFile(fileNamed("key", key.text()), hash, FileMode::Private))
    return std::nullopt;
  return path;
}

void Cache::prune() const {
  llvm::CachePruningPolicy policy;
  policy.Interval = std::chrono::seconds(0);
  policy.Expiration = std::chrono::hours(30 * 24);
  policy.MaxSizeBytes = maxBytes_;
  policy.MaxSizeFiles = 4000;
  policy.MaxSizePercentageOfAvailableSpace = 50;
  if (usable_)
    llvm::pruneCache(folder_, policy);
}

uint64_t Cache::clear() const {
  uint64_t freed = 0;
  std::error_code error;
  for (fs::directory_iterator entry(folder_, error), end; entry != end && !error; entry.increment(error)) {
    if (!llvm::sys::path::filename(entry->path()).starts_with(ownPrefix))
      continue;
    if (auto status = entry->status())
      freed += status->getSize();
    if (auto failed = fs::remove(entry->path()))
      throw Failure{ExitStatus::MachineFailed, "cannot remove " + entry->path() + ": " + failed.message()};
  }
  if (error)
    throw Failure{ExitStatus::MachineFailed, "cannot list " + folder_ + ": " + error.message()};
  return freed;
}

} // namespace sigilc::driver
