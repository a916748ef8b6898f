#include "sigil/core/memory.h"

#include "sigil/core/fault.h"
#include "sigil/core/fn.h"
#include "sigil/core/machine.h"
#include "sigil/core/prefault.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

extern "C" [[gnu::weak]] void __lsan_do_leak_check();

namespace sigil {
namespace {

constexpr std::size_t pageSize = 4096;
constexpr std::size_t runSize = 2 * pageSize;
/// From this size on, malloc gives a block a mapping of its own.
constexpr std::size_t smallestMapped = std::size_t{32} << 20;
constexpr std::size_t chunkSize = 2 * detail::hugePageSize;

/// The system kills a program that fills the memory, so stop just before that, with a message.
void noteGrowth(std::size_t size) {
  constexpr std::size_t checkInterval = std::size_t{32} << 20;
  static std::size_t unchecked = 0;
  unchecked += size;
  if (unchecked < checkInterval)
    return;
  unchecked = 0;
  if (detail::residentMemory() + size > detail::machineMemory() / 16 * 15)
    outOfMemory();
}

/// A virtual machine may hand its free huge pages back to the host, and one then costs more than its 512 small pages.
bool hugePagesAreSlow = false;

std::int64_t processorNs() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return time.tv_sec * 1'000'000'000 + time.tv_nsec;
}

/// Faults in the first whole huge page from `start` on, and gives up huge pages once two in a row were slow.
void timeHugePage(char* start, std::size_t size) {
  constexpr std::int64_t smallPagesNs = 1'500'000;
  static bool lastWasSlow = false;
  const std::size_t skip = -reinterpret_cast<std::uintptr_t>(start) % detail::hugePageSize;
  if (hugePagesAreSlow || skip + detail::hugePageSize > size)
    return;
  const std::int64_t before = processorNs();
  madvise(start + skip, pageSize, MADV_POPULATE_WRITE);
  const std::int64_t took = processorNs() - before;
  const bool wasResident = took < smallPagesNs / 100;
  if (!wasResident)
    hugePagesAreSlow = std::exchange(lastWasSlow, took > smallPagesNs) && took > smallPagesNs;
}

void adviseHugePages(char* start, std::size_t size) {
  const std::size_t skew = reinterpret_cast<std::uintptr_t>(start) % pageSize;
  // Pages that this program has freed since are quick again, and a large block is worth the test.
  if (size >= smallestMapped)
    hugePagesAreSlow = false;
  if (hugePagesAreSlow)
    return;
  madvise(start - skew, size + skew, MADV_HUGEPAGE);
  timeHugePage(start, size);
  if (size > 2 * detail::hugePageSize)
    timeHugePage(start + detail::hugePageSize, size - detail::hugePageSize);
  if (hugePagesAreSlow)
    madvise(start - skew, size + skew, MADV_NOHUGEPAGE);
}

/// A small program stays below the first, where the heap keeps its small pages.
char* smallHeapEnd = nullptr;
char* advisedHeapEnd = nullptr;

/// Page faults cost more than most of what a program does with fresh memory.
void* preferHugePages(void* block, std::size_t size) {
  if (block == nullptr)
    outOfMemory();
  if (size >= detail::hugePageSize)
    adviseHugePages(static_cast<char*>(block), size);
  char* heapEnd = static_cast<char*>(sbrk(0));
  advisedHeapEnd = std::max(smallHeapEnd, std::min(advisedHeapEnd, heapEnd));
  if (char* end = static_cast<char*>(block) + size; smallHeapEnd != nullptr && end > advisedHeapEnd && end <= heapEnd) {
    adviseHugePages(advisedHeapEnd, heapEnd - advisedHeapEnd);
    advisedHeapEnd = heapEnd;
  }
  return block;
}

char* mapChunk() {
  noteGrowth(chunkSize);
  void* chunk = mmap(nullptr, chunkSize, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return static_cast<char*>(preferHugePages(chunk == MAP_FAILED ? nullptr : chunk, chunkSize));
}

/// The memory for one more run of equal blocks. It is never given back.
char* takeRun() {
  // A small program stays in here, and does not pay for clearing a huge page.
  alignas(64) static char firstChunk[64 * runSize];
  static char* next = firstChunk;
  static char* end = firstChunk + sizeof firstChunk;
  if (next == end) {
    // A program that has filled one chunk will likely fill the next, so that one is made ready meanwhile.
    static char* spare = nullptr;
    const bool isFirst = end == firstChunk + sizeof firstChunk;
    next = spare != nullptr ? spare : mapChunk();
    end = next + chunkSize;
    if (!isFirst)
      prepareToFill(spare = mapChunk(), chunkSize, Writer::Slow);
  }
  return std::exchange(next, next + runSize);
}

void* refill(std::size_t sizeClass) {
  const std::size_t size = sizeClass * detail::sizeStep;
  char* run = takeRun();
  detail::FreeBlock* head = nullptr;
  for (std::size_t index = runSize / size - 1; index > 0; --index)
    head = new (run + index * size) detail::FreeBlock{head};
  detail::pools.free[sizeClass] = head;
  return run;
}

void startPools() {
  detail::pools.limit = detail::largestPooled;
  advisedHeapEnd = smallHeapEnd = static_cast<char*>(sbrk(0)) + detail::hugePageSize / 2;
  // Keep freed memory for the next large list instead of faulting it in again.
  mallopt(M_MMAP_THRESHOLD, smallestMapped);
  mallopt(M_TRIM_THRESHOLD, 256 << 20);
  mallopt(M_TOP_PAD, 64 << 20);
}

constexpr std::uintptr_t nestingRoom = std::uintptr_t{32} << 10U;

struct Doomed {
  void* object;
  detail::Destroy destroy;
  Doomed* next;
};

} // namespace

bool underSanitizer() { return __lsan_do_leak_check != nullptr; }

void* reallocate(void* block, std::size_t oldSize, std::size_t newSize) {
  if (oldSize > detail::largestPooled && newSize > oldSize) {
    noteGrowth(newSize - oldSize);
    return preferHugePages(std::realloc(block, newSize), newSize);
  }
  void* moved = std::memcpy(allocate(newSize), block, oldSize < newSize ? oldSize : newSize);
  deallocate(block, oldSize);
  return moved;
}

namespace detail {

constinit Pools pools{};
constinit std::uintptr_t nestingFloor = UINTPTR_MAX;

void* allocateSlowly(std::size_t size) {
  if (pools.limit == 0 && !underSanitizer())
    startPools();
  if (size <= pools.limit)
    return refill(sizeClass(size));
  // Such a block cannot reuse the heap's holes, but the system can reuse their pages for it.
  if (size >= 2 * smallestMapped)
    malloc_trim(0);
  noteGrowth(size);
  return preferHugePages(std::malloc(size), size);
}

void deallocateSlowly(void* block) { std::free(block); }

void withRoomToNest(void (*action)()) {
  const auto here = reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
  const std::uintptr_t outer = std::exchange(nestingFloor, here - nestingRoom);
  action();
  nestingFloor = outer;
}

void destroyFromWorkList(void* object, Destroy destroyObject) {
  static Doomed* waiting = nullptr;
  static bool working = false;
  waiting = create<Doomed>(object, destroyObject, waiting);
  if (std::exchange(working, true))
    return;
  withRoomToNest([] {
    while (waiting != nullptr) {
      const Doomed doomed = *waiting;
      destroy(std::exchange(waiting, doomed.next));
      doomed.destroy(doomed.object);
    }
  });
  working = false;
}

} // namespace detail
} // namespace sigil
