#include "modules/manifest.h"

#include "base/format.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/JSON.h>

#include <expected>

namespace sigilc::modules {
namespace {

/// llvm::json recurses once for each level of nesting, which the number of opening brackets bounds.
constexpr std::size_t maxBracketCount = 10'000;

/// Names and versions become parts of paths.
bool isPlainName(llvm::StringRef text) {
  return !text.empty() && llvm::isAlnum(text.front()) &&
         llvm::all_of(text, [](char each) { return llvm::isAlnum(each) || llvm::StringRef("-_.").contains(each); });
}

std::expected<void, std::string> decodeManifest(const llvm::json::Value& root, Project& project) {
  const llvm::json::Object* fields = root.getAsObject();
  if (!fields) {
    return std::unexpected("it is not an object");
  }
  project.name = fields->getString("name").value_or("");
  project.version = fields->getString("version").value_or("");
  if (project.name.empty() || project.version.empty()) {
    return std::unexpected(std::format("it needs the string \"{}\"", project.name.empty() ? "name" : "version"));
  }
  if (!fields->get("dependencies")) {
    return {};
  }
  const llvm::json::Object* dependencies = fields->getObject("dependencies");
  if (!dependencies) {
    return std::unexpected("\"dependencies\" is not an object");
  }
  for (const auto* dependency : llvm::json::sortedElements(*dependencies)) {
    const llvm::StringRef name = dependency->first;
    const llvm::StringRef version = dependency->second.getAsString().value_or("");
    if (!isPlainName(name) || !isPlainName(version)) {
      return std::unexpected(std::format("dependency `{}` needs a plain name and an exact version", name));
    }
    project.dependencies[name.str()] = version;
  }
  return {};
}

/// The parser exposes its position only in the message, which reads "[line:column, byte=N]: Reason".
void reportSyntaxError(const std::string& message, Loc base, Diagnostics& diagnostics) {
  const auto [position, reason] = llvm::StringRef(message).split("]: ");
  Loc offset = 0;
  position.split("byte=").second.getAsInteger(10, offset);
  diagnostics.error(Code::ProjectManifest, {base + offset, base + offset},
                    std::format("invalid JSON: {}{}", reason.take_front().lower(), reason.substr(1)));
}

} // namespace

void readManifest(const SourceFile& manifest, Project& project, Diagnostics& diagnostics) {
  llvm::StringRef text = manifest.text();
  const std::size_t skipped = text.consume_front(byteOrderMark) ? byteOrderMark.size() : 0;
  if (text.count('[') + text.count('{') > maxBracketCount) {
    diagnostics.error(Code::ProjectManifest, manifest.start(),
                      std::format("invalid project file: it has more than {} opening brackets", maxBracketCount));
  } else if (llvm::Expected<llvm::json::Value> root = llvm::json::parse(text); !root) {
    reportSyntaxError(llvm::toString(root.takeError()), manifest.locAt(skipped), diagnostics);
  } else if (const auto decoded = decodeManifest(*root, project); !decoded) {
    diagnostics.error(Code::ProjectManifest, manifest.start(), "invalid project file: " + decoded.error())
        .help(R"(the smallest is {"name":"myProject","version":"2026-01-31T12-00-00Z"})");
  }
}

} // namespace sigilc::modules
