#pragma once

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/SHA1.h>

#include <optional>
#include <string>

namespace sigilc::driver {

/// Gathers everything that a build step depends on into one name.
class CacheKey {
public:
  CacheKey& add(llvm::StringRef part);
  /// Adds a file by its place, size and time of change, which is far quicker than by its contents.
  CacheKey& addStamp(llvm::StringRef path);
  std::string text() const;

private:
  llvm::SHA1 hash_;
};

/// Results of build steps. A key's file holds the hash of a result, and the result's file is named by that hash, so
/// damage shows as a miss and parallel builds need no locks. A cache that cannot be used only makes builds slower.
class Cache {
public:
  struct Entry {
    std::string path;
    std::string contents;
  };

  /// In $SIGIL_CACHE_DIR, or else in the user's cache folder; bounded by $SIGIL_CACHE_MB.
  Cache();

  std::optional<Entry> find(const CacheKey& key) const;
  /// Gives the path of the stored result.
  std::optional<std::string> store(const CacheKey& key, llvm::StringRef contents) const;
  /// Drops the entries that were used longest ago until the rest fit.
  void prune() const;
  /// Removes the cache's own files, and gives how many bytes they held. Throws Failure.
  uint64_t clear() const;

  const std::string& folder() const { return folder_; }

private:
  std::string fileNamed(llvm::StringRef kind, llvm::StringRef hash) const;

  std::string folder_;
  uint64_t maxBytes_;
  bool usable_ = false;
};

} // namespace sigilc::driver
