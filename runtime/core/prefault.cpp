#include "sigil/core/prefault.h"

#include <algorithm>
#include <atomic>
#include <csignal>
#include <cstdint>
#include <pthread.h>
#include <sys/mman.h>

namespace sigil {
namespace {

constexpr std::size_t pageSize = 4096;
/// The system keeps other threads from mapping memory during each step.
constexpr std::size_t stepSize = 64 * pageSize;

/// The latest request. A newer one replaces it, and a torn read costs only wasted or missed faults.
std::atomic<char*> wantedStart;
std::atomic<std::size_t> wantedSize;
std::atomic<Writer> wantedWriter;
std::atomic<unsigned> requests;

void* serve(void* /*unused*/) {
  for (unsigned served = 0;;) {
    requests.wait(served);
    served = requests;
    char* const start = wantedStart;
    const std::size_t size = wantedSize;
    const bool backwards = wantedWriter == Writer::Quick;
    const std::size_t steps = (size + stepSize - 1) / stepSize;
    for (std::size_t step = 0; step < steps && requests == served; ++step) {
      const std::size_t offset = (backwards ? steps - 1 - step : step) * stepSize;
      if (madvise(start + offset, std::min(stepSize, size - offset), MADV_POPULATE_WRITE) != 0)
        break;
    }
  }
}

bool startHelper() {
  // Signals are for the program's own thread.
  sigset_t all;
  sigfillset(&all);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setsigmask_np(&attributes, &all);
  pthread_attr_setstacksize(&attributes, std::size_t{256} << 10U);
  pthread_t helper{};
  const bool started = pthread_create(&helper, &attributes, serve, nullptr) == 0;
  pthread_attr_destroy(&attributes);
  return started;
}

} // namespace

void detail::requestPrefault(void* start, std::size_t size, Writer writer) {
  static const bool hasHelper = startHelper();
  if (!hasHelper)
    return;
  const std::size_t skew = reinterpret_cast<std::uintptr_t>(start) % pageSize;
  wantedStart = static_cast<char*>(start) - skew;
  wantedSize = size;
  wantedWriter = writer;
  ++requests;
  requests.notify_one();
}

} // namespace sigil
