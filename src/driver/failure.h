#pragma once

#include <string>

namespace sigilc::driver {

enum class ExitStatus { Fine = 0, WrongProgram = 1, WrongUsage = 2, MachineFailed = 3 };

/// Thrown to end the command. An empty message means that the cause has already been shown.
struct Failure {
  ExitStatus status;
  std::string message;
};

} // namespace sigilc::driver
