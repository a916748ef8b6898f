// The states of protocol handles during one symbolic run. A value's handles are locations; a value that may hold some
// handles of others has a root of its own, with those as its parents. A log of reads and writes relates them.
#pragma once

#include "check/program.h"
#include "check/proof/terms.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLFunctionalExtras.h>

#include <map>

namespace sigilc::check {

/// One step from a value to a part of it.
struct Selector {
  enum class Kind : uint8_t {
    Field,
    Payload,
    Item,
    Slice,    // all items from `index` on
    Contents, // all handles inside
    Opaque,   // all handles in a value of a type parameter, or that a function returns
  };

  Kind kind;
  unsigned index = 0;

  bool selectsMany() const { return kind >= Kind::Slice; }
  auto operator<=>(const Selector&) const = default;
};

struct Location;

/// A function value relies on the state of `location` from position `since` of the log on.
struct Dependency {
  Location* location;
  size_t since;

  bool operator==(const Dependency&) const = default;
};

struct Root {
  /// The state of every handle in it at first. Null for a parameter or constant.
  Term state = nullptr;
  std::vector<Location*> parents{};
  std::vector<Dependency> dependencies{};
  /// No handle occurs twice in it.
  bool isDistinct = true;
  /// It may hold handles that no parent has, and whether all of those are in the initial state at first.
  bool hasNewHandles = false;
  bool areNewHandlesInitial = false;
  std::optional<unsigned> parameter{};
  const Constant* constant = nullptr;
  /// Terms with a lower index are older than it.
  size_t firstTerm = 0;

  size_t id = 0;
  size_t logStart = 0;

  bool isExternal() const { return parameter || constant; }
};

struct Location {
  const Root* root;
  llvm::SmallVector<Selector, 2> path;
  Location* whole = nullptr;
  /// Its state after the first `logEnd` entries of the log.
  Term state = nullptr;
  size_t logEnd = 0;

  bool selectsMany() const { return !path.empty() && path.back().selectsMany(); }
};

/// The handles in a value.
using Footprint = std::vector<Location*>;

struct Access {
  Location* location;
  /// Null for a read.
  Term newState;
  Term condition;
  Range range;
  llvm::StringRef callee;
};

class Handles {
public:
  explicit Handles(Terms& terms) : terms_(terms) {}

  /// The initial states of all protocols are one number, and all other states have numbers of their own.
  Term encodeState(const TypeDecl& type, unsigned state);
  Term getInitialState() { return terms_.integer(0); }

  Location* addRoot(Root root);
  /// A root for a value that may hold any of `parents`.
  Root deriveRoot(const Footprint& parents);
  Location* select(Location* whole, Selector selector);

  Term getState(Location* location);
  /// The state of any one of them.
  Term getAnyState(const Footprint& footprint);
  /// The condition for a write to have reached the location, from position `since` of the log on.
  Term getWriteCondition(const Location* location, size_t since);
  /// The location whose unknown first state `term` is, if a caller could guarantee that this is the initial one.
  Location* findAssumable(Term term) const { return assumable_.lookup(term); }
  bool hasAssumable() const { return !assumable_.empty(); }

  void log(const Access& access) { log_.push_back(access); }
  llvm::ArrayRef<Access> getLog() const { return log_; }

  static bool mayAlias(const Location* left, const Location* right);
  static bool isDistinct(const Footprint& footprint);
  static std::vector<Dependency> listDependencies(const Footprint& footprint);
  /// Visits the locations and their parents, transitively, as long as `visit` gives true.
  static void forEachAncestor(const Footprint& footprint, llvm::function_ref<bool(Location*)> visit);

private:
  Terms& terms_;
  std::deque<Root> roots_;
  std::deque<Location> locations_;
  std::map<std::pair<const Location*, Selector>, Location*> selections_;
  std::vector<Access> log_;
  llvm::DenseMap<Term, Location*> assumable_;
};

} // namespace sigilc::check
