#include "sigil/native/process.h"

#include "sigil/io/child.h"
#include "sigil/io/convert.h"
#include "sigil/io/descriptor_budget.h"

#include <unordered_map>

namespace sigil::process {
namespace {

io::Command commandOf(ListView<String> argv, const Option<String>& cwd, const Map<String, String>& env) {
  io::Command command{{}, io::encodeOption(cwd), io::pairsOf(env), std::nullopt};
  for (const String& word : argv) {
    command.argv.push_back(encodeUtf8(word));
  }
  return command;
}

Ended resultOf(const io::Child& child) { return {child.code(), decodeUtf8(child.err()), decodeUtf8(child.out())}; }

/// A process from `start`. Once it has ended only its result is of use.
struct Started {
  [[nodiscard]] bool running() const { return child && !child->finished(); }

  io::Waiters finished;
  std::optional<io::Child> child;
  Ended pretended;
};

/// Shared with the fibers that wait, which may outlast the `using` block.
std::unordered_map<Int, std::shared_ptr<Started>>& table() {
  static auto* const started = new std::unordered_map<Int, std::shared_ptr<Started>>;
  return *started;
}

Int enter(std::shared_ptr<Started> started, Int pid) {
  static Int lastSubstitute = 0;
  // The pid may be that of an earlier process that has ended but is still in use.
  const Int id = pid > 0 && !table().contains(pid) ? pid : --lastSubstitute;
  table().emplace(id, std::move(started));
  return id;
}

std::shared_ptr<Started> find(Int id) {
  const auto entry = table().find(id);
  return entry != table().end() ? entry->second : nullptr;
}

} // namespace

Task<Ended> run(List<String> argv, Option<String> cwd, Map<String, String> env, Option<String> input) {
  io::DescriptorLease lease(input.is<None>() ? 2 : 3);
  co_await lease.acquire();
  io::Command command = commandOf(argv, cwd, env);
  std::optional<EncodedText> encodedInput;
  if (input.is<Some<String>>()) {
    command.input = encodedInput.emplace(input.as<Some<String>>()._0).bytes();
  }
  io::Waiters finished;
  io::Child child(command, [&finished] { finished.wakeAll(); });
  if (!child.finished()) {
    const std::function<void()> stop = [&child] { child.end(); };
    co_await finished.waitOrStop(stop);
  }
  co_return resultOf(child);
}

Int start(ListView<String> argv, const Option<String>& cwd, const Map<String, String>& env) {
  auto started = std::make_shared<Started>();
  const io::Child& child =
      started->child.emplace(commandOf(argv, cwd, env), [&finished = started->finished] { finished.wakeAll(); });
  return enter(std::move(started), child.pid());
}

Int pretend(const Ended& result) {
  auto started = std::make_shared<Started>();
  started->pretended = result;
  return enter(std::move(started), 0);
}

Task<Ended> wait(Int id, Site site) {
  co_await io::Checkpoint();
  const std::shared_ptr<Started> started = find(id);
  if (!started) {
    fault(site, "cannot wait for the process: its `using` has ended, or §process.start did not start it");
  }
  if (started->running()) {
    co_await started->finished.wait();
  }
  co_return started->child ? resultOf(*started->child) : started->pretended;
}

Unit kill(Int id) {
  if (const std::shared_ptr<Started> started = find(id); started && started->running()) {
    started->child->askToEnd();
  }
  return {};
}

Task<Unit> dispose(Int id) {
  const std::shared_ptr<Started> started = find(id);
  table().erase(id);
  if (started && started->running()) {
    started->child->end();
    co_await started->finished.wait();
  }
  co_return Unit{};
}

} // namespace sigil::process
