#pragma once

#include <string>
#include <vector>

namespace sigilc::driver {

enum class Command { Build, Run, Check, Test, Format, Init, Explain, Config, Clean };

/// What decides how C++ becomes an executable.
struct ToolchainOptions {
  std::string compiler;
  std::vector<std::string> extraFlags;
  unsigned optimization = 2;
  bool debugInfo = false;
  unsigned jobs = 1;
};

struct TestOptions {
  std::string match;
  std::string junitPath;
  double timeoutSeconds = 60;
  bool coverage = false;
};

struct Options {
  Command command = Command::Build;
  std::vector<std::string> paths;
  std::string environment;
  bool canonical = false;
  bool json = false;

  std::string output;
  std::string depfile;
  bool emitCpp = false;
  bool skipPasses = false;
  std::string scheduler;
  ToolchainOptions toolchain;

  std::vector<std::string> programArguments;
  TestOptions test;
  bool checkOnly = false;
  std::string diagnosticCode;
  bool printCompileFlags = false;
  bool printLinkFlags = false;
};

/// Throws Failure after printing help or the version, and on wrong usage.
Options parseCommandLine(int argc, char** argv);

} // namespace sigilc::driver
