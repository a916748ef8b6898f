// The world's recording, log, random source and processes.
#include "sigil/core/output.h"
#include "sigil/world/entries.h"
#include "sigil/world/hooks.h"

namespace sigil::world {
namespace {

bool recording = false;
Entries<bool> capturedLogs;

struct Processes {
  bool denied = false;
  bool fixture = false;
  List<Tuple<List<String>, Option<String>, ProcessResult>> rules{};
};
Entries<Processes> processes;

// A seed gives the same draws as under the reference implementation, which uses MINSTD.
constexpr Int minstdModulus = 2147483647;
constexpr Int minstdMultiplier = 48271;
Int minstdState = 1;
List<Int> fixedDraws;

template <class T>
Unit record(const String& key, const T& event) {
  return recording ? put<T>(key, event) : Unit{};
}

Some<ProcessResult> refusedProcess(String reason) { return {{-1, std::move(reason), {}}}; }

bool onLog(const String& message) {
  record("log"_s, message);
  return *capturedLogs.find(None{});
}

Int intoRange(Int draw, Int min, Int max) {
  const __int128 width = __int128{max} - min + 1;
  return static_cast<Int>(min + (draw % width + width) % width);
}

Int seededDraw(Int min, Int max, Site) {
  minstdState = minstdState * minstdMultiplier % minstdModulus;
  return intoRange(minstdState, min, max);
}

Int fixedDraw(Int min, Int max, Site site) {
  if (fixedDraws.empty())
    fault(site, "the world's random fixture has no draws left");
  const Int draw = fixedDraws[0];
  fixedDraws = std::move(fixedDraws).rest(1);
  return intoRange(draw, min, max);
}

} // namespace

void startRecording() {
  recording = true;
  hooks.log = onLog;
  hooks.sleep = [](Int ms) { record<Int>("sleep"_s, ms < 0 ? 0 : ms); };
}

Unit recordHttp(const String& dependency, const Tuple<Option<String>, Map<String, String>, String, String>& call) {
  return record(concat("http:"_s, dependency), call);
}

Unit recordTcp(const String& dependency, const String& message) {
  return record(concat("tcp:"_s, dependency), message);
}

Unit requireTest(Site site) {
  if (!recording)
    fault(site, "the ※ modules observe a test's world, and this is not a test");
  return {};
}

Never stop(const String& message, Site site) { fault(site, message); }

Unit captureLog(const Name& sink, Bool captured) {
  capturedLogs.set(sink, captured);
  hooks.log = onLog;
  return {};
}

Unit writeLog(const String& sink, const String& message, Site site) {
  const bool* captured = capturedLogs.find(Some<String>{sink});
  if (captured == nullptr)
    fault(site, missingEntry("log sink"_s, Some<String>{sink}));
  record("log"_s, message);
  record(concat("log:"_s, sink), message);
  if (!*captured)
    writeOutput(message);
  return {};
}

Unit useRealRandom() {
  hooks.draw = nullptr;
  return {};
}

Unit useSeededRandom(Int seed) {
  minstdState = seed % minstdModulus;
  if (minstdState <= 0)
    minstdState += minstdModulus - 1;
  if (minstdState == 0) // It would stay 0 for ever.
    minstdState = 1;
  hooks.draw = seededDraw;
  return {};
}

Unit useFixedDraws(ListView<Int> draws) {
  fixedDraws = draws;
  hooks.draw = fixedDraw;
  return {};
}

Unit setProcesses(const Name& handle, Bool denied, Bool fixture) {
  processes.set(handle, {denied, fixture});
  return {};
}

Unit addProcessRule(const Name& handle, ListView<String> argv, const Option<String>& cwd, const ProcessResult& result) {
  processes.find(handle)->rules.push({argv, cwd, result});
  return {};
}

Option<ProcessResult> process(ListView<String> argv, const Option<String>& cwd, const Map<String, String>& env,
                              const Name& handle) {
  const Processes* entry = processes.find(handle);
  if (entry == nullptr)
    return refusedProcess(missingEntry("process handle"_s, handle));
  const Tuple<List<String>, Option<String>, Map<String, String>> command{argv, cwd, env};
  record("process"_s, command);
  if (handle.is<Some<String>>())
    record(concat("process:"_s, handle.as<Some<String>>()._0), command);
  if (entry->denied)
    return refusedProcess("process denied by current world"_s);
  if (!entry->fixture)
    return None{};
  for (const auto& [ruleArgv, ruleCwd, result] : entry->rules)
    if (ruleArgv == argv && ruleCwd == cwd)
      return Some<ProcessResult>{result};
  String words;
  for (const String& word : argv)
    words.append(words.empty() ? word : concat(" "_s, word));
  return refusedProcess(concat("no process fixture matched command '"_s, words, "'"_s));
}

} // namespace sigil::world
