#include "sigil/fiber/trace.h"

#include "sigil/core/settings.h"

#include <cerrno>
#include <cstdio>
#include <cstring>

// Names are Sigil identifiers, so nothing here needs escaping.
namespace sigil::sched::trace {
namespace {

std::FILE* file = nullptr;
const char* separator = "";
long lastId = 0;
Moment origin = 0;
bool originIsVirtual = false;

double microseconds(Moment start, Moment end) { return 1000 * millisecondsBetween(start, end); }

/// Track 0 is the region's own; slots follow.
void beginEvent(const char* phase, long id, long track) {
  std::fprintf(file, R"(%s{"ph":"%s","pid":%ld,"tid":%ld,)", std::exchange(separator, ",\n"), phase, id, track);
}

void beginSpan(long id, long track, Moment since) {
  beginEvent("X", id, track);
  std::fprintf(file, R"("ts":%.3f,"dur":%.3f,)", microseconds(origin, since), microseconds(since, now()));
}

void resetOrigin() {
  origin = now();
  originIsVirtual = timeIsVirtual();
}

} // namespace

bool open() {
  const char* path = settings().traceFile;
  if (path == nullptr) {
    return false;
  }
  file = std::fopen(path, "we");
  if (file == nullptr) {
    faultFormatted(nullptr, "cannot create the SIGIL_TRACE file %s: %s", path, std::strerror(errno));
  }
  std::fputs("{\"displayTimeUnit\":\"ms\",\"traceEvents\":[\n", file);
  resetOrigin();
  return true;
}

void close() {
  std::fputs("\n]}\n", file);
  if (std::fflush(file) != 0 || std::ferror(file) != 0) {
    std::fprintf(stderr, "the SIGIL_TRACE file %s is incomplete: %s\n", settings().traceFile, std::strerror(errno));
  }
}

Int beginRegion(const char* name, Int slots) {
  if (originIsVirtual != timeIsVirtual()) {
    resetOrigin();
  }
  beginEvent("M", ++lastId, 0);
  std::fprintf(file, R"("ts":0,"name":"process_name","args":{"name":"%s"}})", name);
  beginEvent("M", lastId, 0);
  std::fprintf(file, R"("ts":0,"name":"thread_name","args":{"name":"%s"}})", name);
  for (long slot = 0; slot < slots; ++slot) {
    beginEvent("M", lastId, slot + 1);
    std::fprintf(file, R"("ts":0,"name":"thread_name","args":{"name":"%s slot %ld"}})", name, slot);
  }
  return lastId;
}

void region(Int id, const char* name, Moment since, const Totals& totals) {
  beginSpan(id, 0, since);
  std::fprintf(file, R"("cat":"region","name":"%s","args":{"children":%ld,"failed":%ld,"neverStarted":%ld}})", name,
               totals.children, totals.failed, totals.neverStarted);
}

void wait(Int id, Int slot, Moment since) {
  beginSpan(id, slot + 1, since);
  std::fputs(R"("cat":"wait","name":"wait"})", file);
}

void child(Int id, Int slot, Moment since, Int index, const char* outcome) {
  beginSpan(id, slot + 1, since);
  std::fprintf(file, R"("cat":"run","name":"child %ld","args":{"child":%ld,"outcome":"%s"}})", index, index, outcome);
}

} // namespace sigil::sched::trace
