// The only file that includes CLI11, which is slow to compile.
#include "driver/options.h"

#include "driver/failure.h"

#include <CLI/CLI.hpp>
#include <llvm/Support/Threading.h>

namespace sigilc::driver {
namespace {

constexpr const char* examples = R"(Examples:
  sigilc audit.sigil -o audit          build an optimised executable
  sigilc run audit.sigil -- urls.txt   build through the cache, then run with arguments
  sigilc audit.sigil --emit-cpp        print the C++
  sigilc check src tests               report errors without building
  sigilc test --match parser           run the tests whose names contain "parser"
  sigilc run --help                    list the options of one command

Exit status: 0 fine, 1 the program is wrong, 2 wrong usage, 3 the C++ toolchain or the machine failed.)";

class Parser {
public:
  explicit Parser(Options& options) : options_(options) {
    app_.set_version_flag("--version", "sigilc " SIGILC_VERSION);
    app_.footer(examples);
    app_.require_subcommand(0, 1);
    app_.get_formatter()->column_width(26);
    addBuild(app_);
    addBuild(command(Command::Build, "build", "Build an executable; the word itself may be left out"));
    addRun();
    addCheck();
    addTest();
    addSmallCommands();
  }

  void parse(int argc, char** argv) {
    try {
      app_.parse(argc, argv);
    } catch (const CLI::Success& request) {
      app_.exit(request);
      std::cout.flush();
      throw Failure{ExitStatus::Fine, ""};
    } catch (const CLI::ParseError& error) {
      const bool noFileEither = app_.get_subcommands().empty() && !options_.paths.empty() &&
                                !CLI::ExistingPath(options_.paths.front()).empty();
      refuse(noFileEither ? "there is no command or file '" + options_.paths.front() + "'" : error.what());
    }
    for (const CLI::App* command : app_.get_subcommands())
      if (command->get_name() != argv[1])
        refuse("the command comes first, as in `sigilc " + command->get_name() + " …`");
    if (options_.command == Command::Build && options_.paths.empty())
      refuse("no input file");
  }

private:
  [[noreturn]] static void refuse(const std::string& reason) {
    throw Failure{ExitStatus::WrongUsage, reason + "\nSee `sigilc --help`."};
  }

  CLI::App& command(Command which, const char* name, const char* description) {
    CLI::App& app = *app_.add_subcommand(name, description);
    app.footer("");
    app.callback([this, which] { options_.command = which; });
    return app;
  }

  CLI::Option* addPath(CLI::App& app, const char* name, const char* description) {
    auto keep = [this](const std::string& path) { options_.paths.push_back(path); };
    return app.add_option_function<std::string>(name, keep, description)->type_name("");
  }

  void addPaths(CLI::App& app, const char* description) {
    app.add_option("PATH", options_.paths, description)->type_name("");
  }

  void addSourceOptions(CLI::App& app) {
    app.add_option("--env", options_.environment, "Use the project's config/NAME.lib.sigil")->type_name("NAME");
    app.add_flag("--canonical", options_.canonical, "Also enforce the canonical style");
    app.add_flag("--json", options_.json, "Report as JSON on stdout");
  }

  void addCodeOptions(CLI::App& app) {
    ToolchainOptions& toolchain = options_.toolchain;
    addSourceOptions(app);
    app.add_option("-O", toolchain.optimization, "C++ optimisation level")
        ->check(CLI::Range(0, 3))
        ->option_text("0..3")
        ->take_last();
    app.add_flag("-g", toolchain.debugInfo, "Add debug information that points to Sigil lines");
    app.add_flag("--no-passes", options_.skipPasses, "Skip sigilc's own optimisations");
    app.add_option("--scheduler", options_.scheduler, "Policy of §fiber.runCooperative: fifo, lifo or random")
        ->check(CLI::IsMember({"fifo", "lifo", "random"}))
        ->option_text("POLICY");
    app.add_option("--cxx", toolchain.compiler, "C++ compiler, with any flags; by default $CXX")->type_name("COMMAND");
    app.add_option("-X,--cxx-flag", toolchain.extraFlags, "Pass a flag to the C++ compiler, as in -X-lsqlite3")
        ->allow_extra_args(false)
        ->option_text("FLAG");
    app.add_option("-j,--jobs", toolchain.jobs, "Processes to run at once; by default one per core")
        ->check(CLI::Range(1, 1024))
        ->option_text("N");
  }

  void addBuild(CLI::App& app) {
    addPath(app, "FILE", "The program's main file");
    app.add_option("-o,--output", options_.output, "Where to write; by default FILE's name without .sigil")
        ->type_name("OUT");
    app.add_flag("--emit-cpp", options_.emitCpp, "Write C++ instead, by default to stdout");
    app.add_option("--depfile", options_.depfile, "List the inputs as a Make rule")->type_name("PATH");
    addCodeOptions(app);
  }

  void addRun() {
    CLI::App& app = command(Command::Run, "run", "Build through the cache and run; arguments follow --");
    addPath(app, "FILE", "The program's main file")->required();
    addCodeOptions(app);
  }

  void addCheck() {
    CLI::App& app = command(Command::Check, "check", "Report errors without building");
    addPaths(app, "Files or folders; by default the current folder");
    addSourceOptions(app);
  }

  void addTest() {
    TestOptions& test = options_.test;
    CLI::App& app = command(Command::Test, "test", "Run tests");
    addPaths(app, "Files or folders; by default the project's tests/");
    app.add_option("--match", test.match, "Run only the tests whose names contain TEXT")->type_name("TEXT");
    app.add_option("--junit", test.junitPath, "Also write a JUnit XML report")->type_name("FILE");
    app.add_option("--timeout", test.timeoutSeconds, "End a test that takes longer; by default 60")
        ->check(CLI::Range(0.001, 1e6))
        ->option_text("SECONDS");
    app.add_flag("--coverage", test.coverage, "Fail unless the tests reach every function of src/*.lib.sigil");
    addCodeOptions(app);
  }

  void addSmallCommands() {
    CLI::App& format = command(Command::Format, "fmt", "Rewrite files in the canonical layout");
    addPaths(format, "Files or folders; by default the current folder");
    format.add_flag("--check", options_.checkOnly, "Change nothing; fail if a file would change");

    addPath(command(Command::Init, "init", "Start a project"), "FOLDER", "By default the current folder");

    command(Command::Explain, "explain", "Explain an error code, or list them all")
        .add_option("CODE", options_.diagnosticCode, "Such as SIGIL-TYPE-ERROR")
        ->type_name("");

    CLI::App& config = command(Command::Config, "config", "Print the flags that build emitted C++ by hand");
    config.add_flag("--cflags", options_.printCompileFlags, "Flags for compiling");
    config.add_flag("--libs", options_.printLinkFlags, "Flags for linking");

    command(Command::Clean, "clean", "Empty the cache");
  }

  Options& options_;
  CLI::App app_{"Compiles Sigil to native programs.", "sigilc"};
};

} // namespace

Options parseCommandLine(int argc, char** argv) {
  Options options;
  options.toolchain.jobs = llvm::hardware_concurrency().compute_thread_count();
  if (const char* compiler = std::getenv("CXX"))
    options.toolchain.compiler = compiler;
  const std::string_view first = argc > 1 ? argv[1] : "";
  if (first == "run") {
    // The program's arguments are its own: CLI11 would read `[a,b]` as two, and `test` as a command.
    char** separator = std::find(argv, argv + argc, std::string_view("--"));
    if (separator != argv + argc)
      options.programArguments.assign(separator + 1, argv + argc);
    argc = static_cast<int>(separator - argv);
  }
  // Tests are built to run once, so the C++ compiler's time outweighs theirs.
  if (first == "test")
    options.toolchain.optimization = 0;
  Parser(options).parse(argc, argv);
  return options;
}

} // namespace sigilc::driver
