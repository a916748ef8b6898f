// Prints diagnostics for tools.
#include "base/diagnostics.h"

#include <llvm/Support/JSON.h>
#include <llvm/Support/raw_ostream.h>

namespace sigilc {
namespace {

void writePosition(llvm::json::OStream& json, llvm::StringRef key, const SourceFile& file, Loc loc) {
  const LineColumn at = file.lineColumn(loc);
  json.attributeObject(key, [&] {
    json.attribute("line", at.line);
    json.attribute("column", at.column);
    json.attribute("offset", file.offsetOf(loc));
  });
}

void writeMessage(llvm::json::OStream& json, const SourceManager& sources, Range range, llvm::StringRef message) {
  json.attribute("message", validText(message));
  if (!range.valid()) {
    return;
  }
  const SourceFile& file = sources.fileOf(range.begin);
  json.attributeObject("location", [&] {
    json.attribute("file", validText(file.path()));
    writePosition(json, "start", file, range.begin);
    writePosition(json, "end", file, std::max(range.begin, range.end));
  });
}

void writeDiagnostic(llvm::json::OStream& json, const SourceManager& sources, const Diagnostic& diagnostic) {
  json.attribute("code", infoOf(diagnostic.code).id);
  writeMessage(json, sources, diagnostic.range, diagnostic.message);
  json.attributeArray("help", [&] {
    for (const std::string& help : diagnostic.helps) {
      json.value(validText(help));
    }
  });
  json.attributeArray("notes", [&] {
    for (const Diagnostic::Note& note : diagnostic.notes) {
      json.object([&] { writeMessage(json, sources, note.range, note.message); });
    }
  });
}

} // namespace

void Diagnostics::printJson(llvm::raw_ostream& out) const {
  llvm::json::OStream json(out);
  json.object([&] {
    json.attribute("ok", !hasErrors());
    json.attributeArray("errors", [&] {
      for (const Diagnostic* diagnostic : sorted()) {
        json.object([&] { writeDiagnostic(json, sources_, *diagnostic); });
      }
    });
  });
  out << '\n';
}

} // namespace sigilc
