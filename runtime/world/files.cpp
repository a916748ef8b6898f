// The world's file systems: real, denied, or a sandbox folder.
#include "sigil/core/paths.h"
#include "sigil/world/entries.h"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <optional>
#include <sstream>
#include <vector>

namespace sigil::world {
namespace {

namespace fs = std::filesystem;

struct Files {
  bool denied = false;
  std::optional<fs::path> sandbox;
};
Entries<Files> roots;

std::optional<String> refusal(const Name& root) {
  const Files* files = roots.find(root);
  if (files == nullptr)
    return missingEntry("file root"_s, root);
  return files->denied ? std::optional("Fs is denied by the current world"_s) : std::nullopt;
}

/// The sandbox is the root of absolute paths, except of those that already lead into it, as makeTempDir's do.
fs::path mapIntoSandbox(const String& path, const fs::path& sandbox) {
  const fs::path given = encodeUtf8(path);
  return (isWithin(given, sandbox) ? given : sandbox / given.relative_path()).lexically_normal();
}

Err<String> rejectEscape(const String& path) {
  return {concat("the path '"_s, path, "' leads out of the world's sandbox"_s)};
}

fs::path observedPath(const String& path, const Name& root, Site site) {
  requireTest(site);
  const Result<String, String> real = filePath(path, root);
  if (real.is<Err<String>>())
    fault(site, real.as<Err<String>>()._0);
  return encodeUtf8(real.as<Ok<String>>()._0);
}

} // namespace

Unit setFiles(const Name& root, Bool denied, const Option<String>& sandbox) {
  Files files{denied, std::nullopt};
  std::error_code ignored;
  if (sandbox.is<Some<String>>())
    files.sandbox = resolveLinks(fs::current_path(ignored) / encodeUtf8(sandbox.as<Some<String>>()._0));
  roots.set(root, std::move(files));
  return {};
}

Result<String, String> filePath(const String& path, const Name& root) {
  if (std::optional<String> reason = refusal(root))
    return Err<String>{*reason};
  const std::optional<fs::path>& sandbox = roots.find(root)->sandbox;
  if (!sandbox)
    return Ok<String>{path};
  const fs::path real = mapIntoSandbox(path, *sandbox);
  if (!isWithin(resolveLinks(real), *sandbox))
    return rejectEscape(path);
  return Ok<String>{decodeUtf8(real.native())};
}

Result<String, String> entryPath(const String& path, const Name& root) {
  if (refusal(root) || !roots.find(root)->sandbox)
    return filePath(path, root);
  const fs::path& sandbox = *roots.find(root)->sandbox;
  const fs::path real = mapIntoSandbox(path, sandbox);
  const fs::path entry = real.has_filename() ? real : real.parent_path();
  if (entry.lexically_relative(sandbox) == ".")
    return Err<String>{concat("the path '"_s, path, "' is the world's sandbox itself"_s)};
  if (!isWithin(resolveLinks(entry.parent_path()), sandbox))
    return rejectEscape(path);
  return Ok<String>{decodeUtf8(entry.native())};
}

Result<Option<String>, String> sandboxDirectory(const Name& root) {
  if (std::optional<String> reason = refusal(root))
    return Err<String>{*reason};
  const std::optional<fs::path>& sandbox = roots.find(root)->sandbox;
  return Ok<Option<String>>{sandbox ? Option<String>(Some<String>{decodeUtf8(sandbox->native())}) : None{}};
}

Bool fileExists(const String& path, const Name& root, Site site) {
  std::error_code ignored;
  return fs::exists(observedPath(path, root, site), ignored);
}

String fileText(const String& path, const Name& root, Site site) {
  const fs::path real = observedPath(path, root, site);
  const std::ifstream file(real);
  std::error_code ignored;
  if (!file || fs::is_directory(real, ignored))
    fault(site, concat("cannot read '"_s, path, "'"_s));
  std::ostringstream text;
  text << file.rdbuf();
  return decodeUtf8(text.view());
}

List<String> fileNames(const String& path, const Name& root, Site site) {
  std::error_code error;
  std::vector<String> names;
  for (const fs::directory_entry& entry : fs::directory_iterator(observedPath(path, root, site), error))
    names.push_back(decodeUtf8(entry.path().filename().native()));
  if (error)
    fault(site, concat("cannot list '"_s, path, "': "_s, decodeUtf8(error.message())));
  std::sort(names.begin(), names.end());
  List<String> sorted;
  for (String& name : names)
    sorted.push(std::move(name));
  return sorted;
}

} // namespace sigil::world
