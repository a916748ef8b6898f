#include "driver/native_build.h"

#include "driver/failure.h"
#include "driver/files.h"
#include "driver/installation.h"
#include "driver/jobs.h"
#include "driver/run_path.h"
#include "driver/toolchain.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/raw_ostream.h>

#include <functional>
#include <sys/mman.h>
#include <unistd.h>

namespace sigilc::driver {
namespace {

struct Object {
  CacheKey key;
  const emit::File* unit = nullptr; ///< Null for a bridge.
  std::string bridgeSource{};
  std::string path{};
};

/// One program on its way to an executable.
struct Target {
  const CppProgram* program = nullptr;
  bool usesExceptions = false;
  std::vector<Object> objects{};
  CacheKey key{};
  std::string folder{};
  Executable executable{};
};

std::string readResult(const std::string& path) {
  std::optional<std::string> contents = readFile(path);
  if (!contents || contents->empty())
    throw Failure{ExitStatus::MachineFailed, "the C++ compiler reported success but wrote nothing"};
  return std::move(*contents);
}

/// The file that a preprocessor's line marker names, unless it is a system header.
std::optional<llvm::StringRef> userFileOf(llvm::StringRef line) {
  const auto [path, flags] = line.split('"').second.rsplit('"');
  if (!line.starts_with("# ") || flags.contains('3') || path.starts_with("<") || path.ends_with("//"))
    return std::nullopt;
  return path;
}

class Builder {
public:
  explicit Builder(const ToolchainOptions& options) : toolchain_(options), width_(options.jobs) {}

  std::vector<Executable> build(llvm::ArrayRef<CppProgram> programs) {
    const CacheKey identity = toolchain_.identity();
    std::vector<Target> targets;
    for (const CppProgram& program : programs)
      targets.push_back(plan(program, identity));
    for (Target& target : targets)
      queuePreprocessing(target);
    runQueue();
    std::vector<Target*> missing;
    for (Target& target : targets)
      if (!findCached(target))
        missing.push_back(&target);
    for (Target* target : missing)
      queueCompiling(*target);
    runQueue();
    for (Target* target : missing)
      queueLinking(*target);
    runQueue();

    std::vector<Executable> executables;
    for (Target& target : targets)
      executables.push_back(std::move(target.executable));
    return executables;
  }

private:
  static Target plan(const CppProgram& program, CacheKey shared) {
    Target target{&program, Installation::get().catchesFaults(program.generated.nativeModules)};
    shared.add(target.usesExceptions ? "exceptions" : "");
    for (const emit::File& header : program.generated.headers)
      shared.add(header.name).add(header.text);
    for (const emit::File& unit : program.generated.units)
      target.objects.push_back({CacheKey(shared).add(unit.name).add(unit.text), &unit});
    for (const std::string& source : program.bridgeSources)
      target.objects.push_back({shared, nullptr, source});
    return target;
  }

  /// Writes the generated files out, once. A build that the cache answers never gets here.
  void unpack(Target& target) {
    if (!target.folder.empty())
      return;
    if (!scratch_) {
      scratch_.emplace();
      cache_.prune(); // Before storing, so that it never takes what this build is about to run.
    }
    target.folder = scratch_->file(std::to_string(unpacked_++));
    const emit::Output& generated = target.program->generated;
    for (const emit::File& file : llvm::concat<const emit::File>(generated.headers, generated.units)) {
      const std::string path = joinPath(target.folder, file.name);
      llvm::sys::fs::create_directories(llvm::sys::path::parent_path(path));
      writeOutput(path, file.text);
    }
    for (size_t index = 0; index < target.objects.size(); ++index)
      target.objects[index].path = joinPath(target.folder, std::to_string(index) + ".o");
  }

  /// A bridge is keyed by its preprocessed text, so that an edit to anything that it includes counts.
  void queuePreprocessing(Target& target) {
    for (Object& object : target.objects) {
      if (object.unit)
        continue;
      unpack(target);
      const std::string output = object.path + ".ii";
      queue(toolchain_.preprocessBridge(target.folder, object.bridgeSource, output), "compiling " + object.bridgeSource,
            [&target, &object, output] { addPreprocessed(readResult(output), object, target); });
    }
  }

  static void addPreprocessed(llvm::StringRef text, Object& object, Target& target) {
    std::vector<std::string>& inputs = target.executable.bridgeInputs;
    for (llvm::StringRef line : llvm::split(text, '\n')) {
      const std::optional<llvm::StringRef> file = userFileOf(line);
      if (file && file->starts_with(target.folder))
        continue;
      object.key.add(line);
      if (file && !llvm::is_contained(inputs, *file) && llvm::sys::fs::exists(*file))
        inputs.push_back(file->str());
    }
  }

  bool findCached(Target& target) const {
    for (const Object& object : target.objects)
      target.key.add(object.key.text());
    for (const std::string& name : target.program->generated.nativeModules)
      target.key.add(name);
    std::optional<Cache::Entry> entry = toolchain_.linksUserLibraries() ? std::nullopt : cache_.find(target.key);
    if (!entry)
      return false;
    target.executable.contents = std::move(entry->contents);
    target.executable.cachedPath = std::move(entry->path);
    return true;
  }

  void queueCompiling(Target& target) {
    unpack(target);
    for (const Object& object : target.objects) {
      auto store = [this, &object] { cache_.store(object.key, readResult(object.path)); };
      if (const std::optional<Cache::Entry> entry = cache_.find(object.key))
        writeOutput(object.path, entry->contents);
      else if (object.unit)
        queue(toolchain_.compileUnit(target.folder, joinPath(target.folder, object.unit->name), object.path,
                                     target.usesExceptions),
              "compiling the generated C++", store);
      else
        queue(toolchain_.compileBridge(target.folder, object.bridgeSource, object.path),
              "compiling " + object.bridgeSource, store);
    }
  }

  void queueLinking(Target& target) {
    std::vector<std::string> objects;
    for (const Object& object : target.objects)
      objects.push_back(object.path);
    const std::string output = joinPath(target.folder, "a.out");
    queue(toolchain_.link(objects, target.program->generated.nativeModules, output), "linking",
          [this, &target, output] {
            target.executable.contents = readResult(output);
            if (!toolchain_.setsRunPath())
              removeUnusedRunPath(target.executable.contents);
            target.executable.cachedPath = cache_.store(target.key, target.executable.contents);
          });
  }

  void queue(Toolchain::Words command, std::string activity, std::function<void()> onSuccess) {
    jobs_.push_back({.command = std::move(command), .environment = {"TMPDIR=" + scratch_->path()}});
    steps_.push_back({std::move(activity), std::move(onSuccess)});
  }

  void runQueue() {
    if (jobs_.empty())
      return;
    runJobs(jobs_, width_, [&](size_t index, const JobResult& result) {
      if (result.exitCode > 0)
        toolchain_.checkVersion();
      llvm::errs() << result.output << result.errors;
      if (!result.succeeded())
        throw Failure{ExitStatus::MachineFailed,
                      toolchain_.name() + " " + result.ending() + " while " + steps_[index].activity};
      steps_[index].onSuccess();
    });
    jobs_.clear();
    steps_.clear();
  }

  struct Step {
    std::string activity;
    std::function<void()> onSuccess;
  };

  Toolchain toolchain_;
  unsigned width_;
  Cache cache_;
  std::optional<ScratchFolder> scratch_;
  unsigned unpacked_ = 0;
  std::vector<Job> jobs_;
  std::vector<Step> steps_;
};

} // namespace

std::string Executable::runnablePath() const {
  if (cachedPath && access(cachedPath->c_str(), X_OK) == 0)
    return *cachedPath;
  const int descriptor = memfd_create("sigil", MFD_CLOEXEC);
  if (descriptor < 0 || write(descriptor, contents.data(), contents.size()) != std::ssize(contents))
    throw std::bad_alloc();
  return "/proc/self/fd/" + std::to_string(descriptor);
}

std::vector<Executable> buildExecutables(llvm::ArrayRef<CppProgram> programs, const ToolchainOptions& options) {
  return Builder(options).build(programs);
}

} // namespace sigilc::driver
