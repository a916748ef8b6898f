#include "program.h"

#include "sigil/core/memory.h"
#include "support/sanitizer.h"

#include <doctest/doctest.h>
#include <sys/wait.h>

#include <filesystem>
#include <set>
#include <utility>

namespace iotest {
namespace {

namespace fs = std::filesystem;

std::string quoted(const std::string& text) {
  std::string word = "'";
  for (const char c : text) {
    word += c == '\'' ? std::string("'\\''") : std::string(1, c);
  }
  return word + "'";
}

} // namespace

std::string built(const std::string& source) {
  static std::set<std::string> done;
  const bool sanitize = sigil::underSanitizer();
  const fs::path executable = fs::path(SIGIL_BINARY_DIR) / "tests" /
                              (sanitize ? "io-programs-sanitized" : "io-programs") / fs::path(source).stem();
  if (!done.contains(source)) {
    fs::create_directories(executable.parent_path());
    std::string command = iotest::quoted(SIGIL_BINARY_DIR "/bin/sigilc") + " -O0 " +
                          iotest::quoted(SIGIL_SOURCE_DIR "/" + source) + " -o " + iotest::quoted(executable);
    if (sanitize) {
      for (const std::string& option : sigilc::testing::sanitizerOptions) {
        command += " " + iotest::quoted(option);
      }
    }
    const Ran build = Script(command).finish();
    REQUIRE_MESSAGE(build.status == 0, build.output);
    done.insert(source);
  }
  return executable;
}

Script::Script(const std::string& text)
    : output_(::popen(("exec env --default-signal timeout -k 5 120 sh -c " + quoted(text) + " 2>&1 </dev/null").c_str(),
                      "re")) {}

Script::~Script() {
  if (output_ != nullptr) {
    ::pclose(output_);
  }
}

std::string Script::readLine() {
  std::string line;
  for (int c = 0; (c = std::fgetc(output_)) != EOF && c != '\n';) {
    line += static_cast<char>(c);
  }
  return line;
}

Ran Script::finish() {
  std::string output;
  for (int c = 0; (c = std::fgetc(output_)) != EOF;) {
    output += static_cast<char>(c);
  }
  const int status = ::pclose(std::exchange(output_, nullptr));
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), output};
}

Script Workspace::start(const std::string& script) const {
  return Script("cd " + iotest::quoted(root()) + " || exit; export SIGIL_LISTEN_HOST=127.0.0.1 TMPDIR=\"$PWD\"; " +
                "ln -sf " + iotest::quoted(program_) + " .program; P=./.program\n" + script);
}

std::string Workspace::out(const std::string& script) const {
  const Ran ran = run(script);
  CHECK_MESSAGE(ran.status == 0, script, "\n", ran.output);
  return ran.output;
}

} // namespace iotest
