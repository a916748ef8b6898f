// The state of the world that a program or test runs in. The † modules set it, the I/O modules ask it through
// §boundary, and the ※ modules read what it recorded. A name of None() stands for the world's unnamed entry.
#pragma once

#include "sigil/core/core.h"

namespace sigil::world {

using Name = Option<String>;

/// A value under a key. Each type has a table of its own, and a world has only a few entries.
template <class T>
List<Tuple<String, T>>& table() {
  static List<Tuple<String, T>> entries;
  return entries;
}

template <class T>
Unit put(const String& key, T value) {
  table<T>().push({key, static_cast<T&&>(value)});
  return {};
}

template <class T>
List<T> all(const String& key) {
  List<T> values;
  for (const Tuple<String, T>& entry : table<T>())
    if (entry._0 == key)
      values.push(entry._1);
  return values;
}

/// Only tests record, so that a long-running program does not grow.
void startRecording();
Unit requireTest(Site site);
Unit recordHttp(const String& dependency, const Tuple<Option<String>, Map<String, String>, String, String>& call);
Unit recordTcp(const String& dependency, const String& message);

template <class T>
List<T> recorded(const String& key, Site site) {
  requireTest(site);
  return all<T>(key);
}

Never stop(const String& message, Site site);

Unit captureLog(const Name& sink, Bool captured);
Unit writeLog(const String& sink, const String& message, Site site);

Unit fixClock(const Option<Int>& epochMs);
Unit useVirtualTimer(Bool isVirtual);
Int nowMs(Site site);

Unit useRealRandom();
Unit useSeededRandom(Int seed);
Unit useFixedDraws(ListView<Int> draws);

/// A process's exit code, standard error and standard output.
using ProcessResult = Tuple<Int, String, String>;
Unit setProcesses(const Name& handle, Bool denied, Bool fixture);
Unit addProcessRule(const Name& handle, ListView<String> argv, const Option<String>& cwd, const ProcessResult& result);
/// Gives None() to let the process run.
Option<ProcessResult> process(ListView<String> argv, const Option<String>& cwd, const Map<String, String>& env,
                              const Name& handle);

Unit setFiles(const Name& root, Bool denied, const Option<String>& sandbox);
Result<String, String> filePath(const String& path, const Name& root);
Result<String, String> entryPath(const String& path, const Name& root);
Result<Option<String>, String> sandboxDirectory(const Name& root);
Bool fileExists(const String& path, const Name& root, Site site);
String fileText(const String& path, const Name& root, Site site);
List<String> fileNames(const String& path, const Name& root, Site site);

} // namespace sigil::world
