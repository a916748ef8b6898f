#include "driver/driver.h"

#include "driver/commands.h"
#include "driver/signals.h"

#include <llvm/Support/ErrorHandling.h>
#include <llvm/Support/raw_ostream.h>

#include <malloc.h>
#include <new>

namespace sigilc::driver {
namespace {

/// The phases recurse over trees; only the pages that they touch cost memory.
constexpr size_t stackSize = size_t{256} << 20;

ExitStatus dispatch(const Options& options) {
  switch (options.command) {
  case Command::Build: return buildCommand(options);
  case Command::Run: return runCommand(options);
  case Command::Check: return checkCommand(options);
  case Command::Test: return testCommand(options);
  case Command::Format: return formatCommand(options);
  case Command::Init: return initCommand(options);
  case Command::Explain: return explainCommand(options);
  case Command::Config: return configCommand(options);
  case Command::Clean: return cleanCommand();
  }
  llvm_unreachable("unknown command");
}

ExitStatus report(const Failure& failure) {
  if (!failure.message.empty())
    llvm::errs() << "sigilc: error: " << failure.message << '\n';
  return failure.status;
}

ExitStatus outOfMemory() {
  llvm::errs() << "sigilc: error: out of memory\n";
  return ExitStatus::MachineFailed;
}

ExitStatus carryOut(int argc, char** argv) {
  ExitStatus status = ExitStatus::Fine;
  try {
    status = dispatch(parseCommandLine(argc, argv));
  } catch (const Failure& failure) {
    status = report(failure);
  } catch (const std::bad_alloc&) {
    status = outOfMemory();
  }
  llvm::outs().flush();
  if (const std::error_code error = llvm::outs().error())
    status = report({ExitStatus::MachineFailed, "cannot write to standard output: " + error.message()});
  llvm::outs().clear_error();
  llvm::errs().clear_error();
  return status;
}

struct Invocation {
  int argc;
  char** argv;
  sigset_t signalMask;
  ExitStatus status = ExitStatus::Fine;
};

void* threadMain(void* argument) {
  auto& invocation = *static_cast<Invocation*>(argument);
  pthread_sigmask(SIG_SETMASK, &invocation.signalMask, nullptr);
  invocation.status = carryOut(invocation.argc, invocation.argv);
  return nullptr;
}

} // namespace

int run(int argc, char** argv) {
  llvm::install_bad_alloc_error_handler([](void*, const char*, bool) { std::_Exit(static_cast<int>(outOfMemory())); });
  mallopt(M_ARENA_MAX, 1); // A second arena would reserve 128 MB for nothing.

  // This thread only waits, and leaves every signal to the one that works.
  sigset_t everySignal;
  sigfillset(&everySignal);
  const HeldSignals held(everySignal);
  Invocation invocation{argc, argv, held.previous()};
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, stackSize);
  pthread_t thread{};
  if (pthread_create(&thread, &attributes, threadMain, &invocation) != 0)
    return static_cast<int>(outOfMemory());
  pthread_join(thread, nullptr);
  return static_cast<int>(invocation.status);
}

} // namespace sigilc::driver
