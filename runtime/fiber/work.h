// Values and closures with their types erased, so that the scheduler is compiled once and not into every program.
#pragma once

#include "sigil/fiber/task.h"

namespace sigil::sched {

/// Every Sigil value may be moved with memcpy, so this is all that storing one takes.
struct ValueType {
  std::size_t size;
  void (*construct)(void* place);
  void (*destroy)(void* value);
};

template <class T>
void constructValue(void* place) {
  ::new (place) T();
}

template <class T>
void destroyValue(void* value) {
  static_cast<T*>(value)->~T();
}

template <class T>
inline constexpr ValueType valueType = {__is_empty(T) ? 0 : sizeof(T), constructValue<T>, destroyValue<T>};

inline Frame* directResult(Frame* frame, void* result) {
  frame->result = result;
  return frame;
}

/// Calls `function`. Returns the frame that will store its result, or null if the result is already stored.
template <class T, class... Parameters, class... Arguments>
Frame* begin(const Fn<T(Parameters...)>& function, void* result, const Arguments&... arguments) {
  if (function.suspends()) {
    return directResult(function.task(arguments...).frame, result);
  }
  *static_cast<T*>(result) = function(arguments...);
  return nullptr;
}

/// Calls an erased closure as `begin` does, and releases it.
template <class T>
Frame* startClosure(void* closure, void* result) {
  Fn<T()> function;
  __builtin_memcpy(static_cast<void*>(&function), static_cast<void*>(&closure), sizeof closure);
  return begin(function, result);
}

struct WorkType {
  ValueType result;
  Frame* (*start)(void* closure, void* result);
};

template <class T>
inline constexpr WorkType workType = {valueType<T>, startClosure<T>};

/// Owns a `Fn<T()>` for some T, to be started at most once.
class Work {
public:
  template <class T>
  explicit Work(Fn<T()>&& function) : type_(&workType<T>) {
    __builtin_memcpy(static_cast<void*>(&closure_), static_cast<void*>(&function), sizeof closure_);
    ::new (&function) Fn<T()>();
  }
  Work(void* closure, const WorkType& type) : closure_(closure), type_(&type) {}
  Work(Work&& other) noexcept : closure_(other.release()), type_(other.type_) {}
  Work& operator=(Work&&) = delete;
  ~Work() {
    if (closure_ != nullptr) {
      drop();
    }
  }

  const WorkType& type() const { return *type_; }
  void* release() { return std::exchange(closure_, nullptr); }
  Frame* start(void* result) { return type_->start(release(), result); }

private:
  void drop();

  void* closure_ = nullptr;
  const WorkType* type_;
};

/// How the runtime fills in a sum that it cannot name: it first stores the usual variant and lets work write the
/// payload, and overwrites it if things go otherwise.
struct SumAccess {
  void* (*storeUsual)(void* sum);
  void (*storeOther)(void* sum, const String& message);
};

template <class S, class Usual>
void* storeUsual(void* place) {
  auto& sum = *static_cast<S*>(place);
  sum = Usual();
  return sum.payload();
}

template <class T>
inline constexpr SumAccess optionAccess = {storeUsual<Option<T>, Some<T>>,
                                           [](void* sum, const String&) { *static_cast<Option<T>*>(sum) = None{}; }};

template <class T>
inline constexpr SumAccess resultAccess = {storeUsual<Result<T, String>, Ok<T>>, [](void* sum, const String& message) {
                                             *static_cast<Result<T, String>*>(sum) = Err<String>{message};
                                           }};

/// A coroutine of the runtime. It stores its result itself, in the place that `activeFrame->result` names.
struct [[nodiscard]] Routine {
  struct promise_type : Frame {
    Routine get_return_object() { return {this}; }
    void return_void() const { activeFrame = caller; }
  };

  Frame* frame;
};

/// Gives pooled storage to the classes that derive from it.
struct Pooled {
  static void* operator new(std::size_t bytes) { return allocate(bytes); }
  static void operator delete(void* object, std::size_t bytes) { deallocate(object, bytes); }
};

} // namespace sigil::sched
