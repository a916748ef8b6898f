// `concurrent name@width{…}`. Only what depends on the children's types is here; region.cpp has the rules.
#pragma once

#include "sigil/fiber/work.h"

namespace sigil::sched {

/// One `spawn` or `spawnEach`.
struct Batch;

/// The function of a `spawnEach`.
struct EachType {
  const detail::ItemType& item;
  /// Starts the child for `item`, as `begin` does.
  Frame* (*start)(const void* function, const void* item, void* result);
  /// Null for a function without captures, which is not stored.
  void (*destroy)(void* function);
};

/// `Function` is a Fn or, so that its call is inlined, a lambda.
template <class R, class A, class Function>
Frame* startEach(const void* place, const void* itemPlace, void* result) {
  const auto& function = *static_cast<const Function*>(place);
  const A& item = *static_cast<const A*>(itemPlace);
  if constexpr (__is_same(Function, Fn<R(A)>)) {
    return sched::begin(function, result, item);
  } else if constexpr (__is_same(decltype(function(A(item))), Task<R>)) {
    return directResult(function(A(item)).frame, result);
  } else {
    *static_cast<R*>(result) = function(A(item));
    return nullptr;
  }
}

template <class Function>
void destroyFunction(void* function) {
  sigil::destroy(static_cast<Function*>(function));
}

template <class R, class A, class Function>
inline constexpr EachType eachType = {detail::itemType<A>, startEach<R, A, Function>,
                                      __is_empty(Function) ? nullptr : destroyFunction<Function>};

/// A child writes its Result straight over its outcome, which has the same bytes.
struct OutcomeType {
  const detail::ItemType& item;
  void (*constructAborted)(void* first, Int count);
  /// The error of a Failure; null for a Success.
  const void* (*errorOf)(const void* outcome);
};

template <class T, class E>
void constructAborted(void* first, Int count) {
  for (auto* outcome = static_cast<ConcurrentOutcome<T, E>*>(first); count > 0; --count) {
    ::new (outcome++) ConcurrentOutcome<T, E>(Aborted{});
  }
}

template <class T, class E>
const void* errorOf(const void* place) {
  static_assert(sizeof(ConcurrentOutcome<T, E>) == sizeof(Result<T, E>));
  const auto& outcome = *static_cast<const ConcurrentOutcome<T, E>*>(place);
  return outcome.template is<Failure<E>>() ? outcome.payload() : nullptr;
}

template <class T, class E>
inline constexpr OutcomeType outcomeType = {detail::itemType<ConcurrentOutcome<T, E>>, constructAborted<T, E>,
                                            errorOf<T, E>};

class RegionPlan {
public:
  RegionPlan(const RegionPlan&) = delete;
  RegionPlan& operator=(const RegionPlan&) = delete;

  template <class Range>
  void jitterMs(const Option<Range>& range) {
    if (range.template is<Some<Range>>()) {
      const Range& bounds = range.template as<Some<Range>>()._0;
      setJitter(bounds.min, bounds.max);
    }
  }
  void windowMs(const Option<Int>& span);

protected:
  using Ask = bool (*)(const void* stopOn, const void* error);

  RegionPlan(const char* name, Int width, Site site, const OutcomeType& outcomeType);
  ~RegionPlan();

  /// Takes the closure out of the Fn at `function`.
  void setStopOn(void* function, Ask ask);
  void add(Work child);
  /// Owns `function`, and the bytes of the List at `items`.
  void add(const void* items, void* function, const EachType& type);
  Routine execute();

private:
  friend class RegionRun;

  void setJitter(Int min, Int max);
  void add(Batch* batch);

  const char* name_;
  Site site_;
  const OutcomeType& outcomeType_;
  Int width_;
  Int children_ = 0;
  Int windowMs_ = 0;
  Int jitterMinMs_ = 0;
  Int jitterMaxMs_ = 0;
  Fn<Unit()> stopOn_; ///< Really a Fn<Bool(E)>, which `ask_` calls.
  Ask ask_ = nullptr;
  Batch* first_ = nullptr;
  Batch* last_ = nullptr;
};

} // namespace sigil::sched

namespace sigil {

template <class T, class E>
class Region : public sched::RegionPlan {
public:
  Region(const char* name, Int width, Site site) : RegionPlan(name, width, site, sched::outcomeType<T, E>) {}

  void stopOn(Fn<Bool(E)> isFatal) {
    setStopOn(&isFatal, [](const void* function, const void* error) {
      return (*static_cast<const Fn<Bool(E)>*>(function))(*static_cast<const E*>(error));
    });
  }

  void spawn(Fn<Result<T, E>()> child) { add(sched::Work(std::move(child))); }

  template <class A, class Function>
  void spawnEach(List<A> items, Function child) {
    void* stored = this; // Any address will do for a function without captures.
    if constexpr (!__is_empty(Function)) {
      stored = create<Function>(std::move(child));
    }
    add(&items, stored, sched::eachType<Result<T, E>, A, Function>);
    ::new (&items) List<A>();
  }

  Task<List<ConcurrentOutcome<T, E>>> run() { return {execute().frame}; }
};

} // namespace sigil
