// One walk over a matrix of spaces finds both the missing values and the useful arms. See Maranget, "Warnings for
// pattern matching" (2007).
#include "check/coverage/coverage.h"

#include "check/coverage/space.h"
#include "check/solver.h"

#include <llvm/ADT/BitVector.h>
#include <llvm/ADT/StringExtras.h>

#include <bit>

namespace sigilc::check {
namespace {

constexpr size_t maxListedArms = 8;
constexpr size_t maxSteps = 20'000'000;
constexpr unsigned maxColumns = 4000;

/// Rows share their tails, so taking a column apart costs only its parts.
template <class T>
struct Link {
  T head;
  const Link* tail;
};
using Columns = const Link<const Type*>*;

struct Row {
  const Link<const Space*>* cells;
  unsigned arm;
  /// How many of the cells are not null.
  unsigned tests;
  bool isCertain;
  /// Whether this branch may be the one to show that the row is useful.
  bool isRelevant;
};

/// One pattern for each column, the first column last.
using Witness = std::vector<std::string>;

class CoverageWalk {
public:
  CoverageWalk(TypeStore& types, const Module* home, size_t armCount) : useful(armCount), types_(types), home_(home) {}

  void addArm(unsigned arm, const ArmSpaces& spaces) {
    for (const Space* space : spaces.alternatives) {
      rows_.push_back({push<const Space*>(space, nullptr), arm, space ? 1U : 0U, spaces.isCertain, true});
    }
  }

  /// Patterns for some of the values that no arm takes.
  std::vector<std::string> run(const Type* type) {
    std::vector<std::string> missing;
    for (Witness& witness : walk(rows_, push<const Type*>(type, nullptr), true, 0)) {
      if (!llvm::is_contained(missing, witness.back())) {
        missing.push_back(std::move(witness.back()));
      }
    }
    return missing;
  }

  bool gaveUp() const { return steps_ > maxSteps; }

  llvm::BitVector useful;

private:
  template <class T>
  const Link<T>* push(T head, const Link<T>* tail) {
    return arena_.make<Link<T>>(head, tail);
  }

  std::vector<Witness> walk(llvm::ArrayRef<Row> rows, Columns columns, bool wantsWitnesses, unsigned depth) {
    for (; !rows.empty() && rows.front().tests == 0; rows = rows.drop_front()) {
      useful.set(rows.front().arm);
      if (rows.front().isCertain) {
        return {};
      }
    }
    if (rows.empty()) {
      return wantsWitnesses ? anyValue(columns) : std::vector<Witness>();
    }
    steps_ += depth > maxColumns ? maxSteps : 1;
    const auto isOpen = [&](const Row& row) { return row.isRelevant && !useful.test(row.arm); };
    if (gaveUp() || (!wantsWitnesses && llvm::none_of(rows, isOpen))) {
      return {};
    }
    return split(rows, columns, wantsWitnesses, depth);
  }

  std::vector<Witness> anyValue(Columns columns) {
    Witness witness;
    for (; columns; columns = columns->tail) {
      if (types_.shape(columns->head)->is(TypeKind::Never)) {
        return {};
      }
      witness.emplace_back("_");
    }
    return {witness};
  }

  /// The first case of each run of cases that every row takes wholly or not at all.
  static std::vector<int64_t> runStarts(llvm::ArrayRef<Row> rows, Cases all) {
    std::vector<int64_t> starts{all.first};
    for (const Row& row : rows) {
      if (const Cases cases = row.cells->head ? row.cells->head->cases & all : all; !cases.empty()) {
        starts.push_back(cases.first);
        starts.push_back(cases.last < all.last ? cases.last + 1 : all.first);
      }
    }
    llvm::sort(starts);
    starts.erase(std::unique(starts.begin(), starts.end()), starts.end());
    return starts;
  }

  /// Walks each run of the first column's cases with the rows that take it.
  std::vector<Witness> split(llvm::ArrayRef<Row> rows, Columns columns, bool wantsWitnesses, unsigned depth) {
    const Type* shape = types_.shape(columns->head);
    const Cases all = casesOf(shape);
    const std::vector<int64_t> starts = runStarts(rows, all);
    std::vector<std::vector<unsigned>> naming(starts.size()); // the rows that test for each run
    std::vector<unsigned> wildcards;
    for (unsigned index = 0; index < rows.size() && !gaveUp(); ++index) {
      const Space* space = rows[index].cells->head;
      if (!space) {
        wildcards.push_back(index);
      } else if (const Cases cases = space->cases & all; !cases.empty()) {
        for (size_t run = llvm::lower_bound(starts, cases.first) - starts.begin();
             run < starts.size() && starts[run] <= cases.last; ++run) {
          naming[run].push_back(index);
          ++steps_;
        }
      }
    }
    const auto runAt = [&](size_t run) {
      return Cases{starts[run], run + 1 < starts.size() ? starts[run + 1] - 1 : all.last};
    };

    // The runs that no row tests for behave alike. They also show whatever the others would show of the wildcard rows.
    std::vector<Cases> unnamed;
    for (size_t run = 0; run < starts.size(); ++run) {
      if (naming[run].empty()) {
        addInhabited(shape, runAt(run), unnamed);
      }
    }
    std::vector<Witness> witnesses;
    if (!unnamed.empty()) {
      const auto rests = walk(specialise(rows, {}, wildcards, 0, true), columns->tail, wantsWitnesses, depth + 1);
      for (Cases cases : unnamed) {
        for (Witness rest : rests) {
          const bool isWhole = wildcards.size() == rows.size();
          const Witness parts(isWhole ? 0 : partTypes(shape, cases, 0).size(), "_");
          rest.push_back(isWhole ? "_" : spell(shape, cases, parts));
          witnesses.push_back(std::move(rest));
        }
      }
    }
    for (size_t run = 0; run < starts.size() && !gaveUp(); ++run) {
      if (!naming[run].empty()) {
        const bool wantsMore =
            wantsWitnesses && witnesses.size() <= maxListedArms && (unnamed.empty() || !witnesses.empty());
        llvm::append_range(
            witnesses, walkRun(rows, columns, runAt(run), naming[run], wildcards, unnamed.empty(), wantsMore, depth));
      }
    }
    witnesses.resize(std::min(witnesses.size(), maxListedArms + 1));
    return witnesses;
  }

  std::vector<Witness> walkRun(llvm::ArrayRef<Row> rows, Columns columns, Cases run, llvm::ArrayRef<unsigned> naming,
                               llvm::ArrayRef<unsigned> wildcards, bool wildcardsAreRelevant, bool wantsWitnesses,
                               unsigned depth) {
    const Type* shape = types_.shape(columns->head);
    size_t tested = 0;
    for (unsigned index : naming) {
      tested = std::max(tested, rows[index].cells->head->parts.size());
    }
    const TypeList parts = partTypes(shape, run, tested);
    Columns inner = columns->tail;
    for (const Type* part : llvm::reverse(parts)) {
      inner = push(part, inner);
    }
    std::vector<Witness> witnesses =
        walk(specialise(rows, naming, wildcards, parts.size(), wildcardsAreRelevant), inner, wantsWitnesses, depth + 1);
    for (Witness& witness : witnesses) {
      const Witness spelt(witness.rbegin(), witness.rbegin() + static_cast<ptrdiff_t>(parts.size()));
      witness.resize(witness.size() - parts.size());
      witness.push_back(spell(shape, run, spelt));
    }
    return witnesses;
  }

  /// Merges both sets of rows in order, with the first cell replaced by its parts, up to one that takes everything.
  std::vector<Row> specialise(llvm::ArrayRef<Row> rows, llvm::ArrayRef<unsigned> naming,
                              llvm::ArrayRef<unsigned> wildcards, size_t arity, bool wildcardsAreRelevant) {
    std::vector<Row> result;
    while ((!naming.empty() || !wildcards.empty()) &&
           (result.empty() || result.back().tests != 0 || !result.back().isCertain)) {
      auto& source = wildcards.empty() || (!naming.empty() && naming.front() < wildcards.front()) ? naming : wildcards;
      Row row = rows[source.front()];
      source = source.drop_front();
      const Space* space = row.cells->head;
      row.cells = row.cells->tail;
      row.tests -= space ? 1 : 0;
      row.isRelevant &= space || wildcardsAreRelevant;
      for (size_t part = arity; part-- > 0;) {
        row.cells = push(space && part < space->parts.size() ? space->parts[part] : nullptr, row.cells);
        row.tests += row.cells->head ? 1 : 0;
      }
      steps_ += arity + 1;
      result.push_back(row);
    }
    return result;
  }

  /// Adds the run, a sum's variant by variant, leaving out those that hold a Never.
  void addInhabited(const Type* shape, Cases run, std::vector<Cases>& runs) {
    if (!shape->is(TypeKind::Sum) && !shape->is(TypeKind::Bool)) {
      if (!shape->is(TypeKind::Never) && runs.size() <= maxListedArms) {
        runs.push_back(run);
      }
      return;
    }
    for (int64_t index = run.first; index <= run.last && runs.size() <= maxListedArms; ++index) {
      if (llvm::none_of(partTypes(shape, {index, index}, 0),
                        [&](const Type* part) { return types_.shape(part)->is(TypeKind::Never); })) {
        runs.push_back({index, index});
      }
    }
  }

  TypeList partTypes(const Type* shape, Cases run, size_t testedItems) {
    if (shape->is(TypeKind::Tuple) || shape->is(TypeKind::Record)) {
      return {shape->parts.begin(), shape->parts.end()};
    }
    if (shape->is(TypeKind::List)) {
      return TypeList(testedItems, shape->element());
    }
    TypeList parts;
    if (shape->is(TypeKind::Sum) && !shape->decl->variants.empty()) {
      for (const Type* part : shape->decl->variants[run.first].payload) {
        parts.push_back(types_.substitute(part, {shape->parts, {}}));
      }
    }
    return parts;
  }

  /// A pattern for the run, or for a few more values where patterns cannot be exact.
  std::string spell(const Type* shape, Cases run, Witness parts) const {
    switch (shape->kind) {
    case TypeKind::Bool: return run.first == 0 ? "false" : "true";
    case TypeKind::Int: return run.first == run.last && run.first >= 0 ? std::to_string(run.first) : "_";
    case TypeKind::Tuple: return "(" + llvm::join(parts, ",") + ")";
    case TypeKind::Record:
      for (size_t index = 0; index < parts.size(); ++index) {
        parts[index].insert(0, shape->names[index].str() + ":");
      }
      return "{" + llvm::join(parts, ",") + "}";
    case TypeKind::List:
      parts.resize(std::max<size_t>(parts.size(), std::min<int64_t>(run.first, 16)), "_");
      if (run.last != static_cast<int64_t>(parts.size())) {
        parts.emplace_back(".rest");
      }
      return "[" + llvm::join(parts, ",") + "]";
    case TypeKind::Sum: {
      const Module* owner = shape->decl->module;
      return ((owner == home_ ? "" : owner->prefix) + shape->decl->variants[run.first].name + "(" +
              llvm::join(parts, ",") + ")")
          .str();
    }
    default: return "_";
    }
  }

  TypeStore& types_;
  const Module* home_;
  Arena arena_;
  std::vector<Row> rows_;
  size_t steps_ = 0;
};

void reportMissing(Context& context, const MatchExpr& match, llvm::ArrayRef<std::string> missing, bool hasOpaqueGuard) {
  std::string arms;
  for (const std::string& pattern : missing.take_front(maxListedArms)) {
    arms += "\n  " + pattern + "=>…";
  }
  context
      .error(Code::MatchNonExhaustive, match.subject->range,
             "this match does not cover " +
                 (missing.front() == "_" ? "every " + quoted(toString(match.subject->type)) : quoted(missing.front())) +
                 (missing.size() > 1 ? " and more" : ""))
      .help((missing.size() == 1 ? "add this arm:" : "add these arms:") + arms +
            (missing.size() > maxListedArms ? "\n  …" : ""))
      .help(hasOpaqueGuard ? "a guard counts only if it compares parts of the matched value with literals" : "");
}

/// Most matches name each case once, with nothing below; they need no matrix.
bool isPlainlyComplete(TypeStore& types, const MatchExpr& match) {
  const Type* shape = types.shape(match.subject->type);
  const Cases all = casesOf(shape);
  if ((!shape->is(TypeKind::Sum) && !shape->is(TypeKind::Bool)) || all.last >= 64 ||
      all.last + 1 != static_cast<int64_t>(match.arms.size())) {
    return false;
  }
  uint64_t seen = 0;
  for (const Arm& arm : match.arms) {
    const auto tests = [](const Pattern* pattern) { return pattern->kind > PatternKind::Binding; };
    if (arm.guard || !tests(arm.pattern) || llvm::any_of(arm.pattern->parts, tests)) {
      return false;
    }
    seen |= uint64_t{1} << (arm.pattern->variant ? arm.pattern->variant->index : arm.pattern->literal.integer);
  }
  return static_cast<size_t>(std::popcount(seen)) == match.arms.size();
}

} // namespace

void checkCoverage(Context& context, const Module& home, const MatchExpr& match) {
  TypeStore& types = context.program.types;
  if (isPlainlyComplete(types, match)) {
    return;
  }
  SpaceBuilder builder(types, match.subject);
  CoverageWalk walk(types, &home, match.arms.size());
  bool hasOpaqueGuard = false;
  for (unsigned arm = 0; arm < match.arms.size(); ++arm) {
    const ArmSpaces spaces = builder.build(*match.arms[arm].pattern, match.arms[arm].guard);
    hasOpaqueGuard |= !spaces.isCertain;
    walk.addArm(arm, spaces);
  }
  const std::vector<std::string> missing = walk.run(match.subject->type);
  if (walk.gaveUp()) {
    context.error(Code::MatchTooComplex, match.subject->range, "this match is too complex to check for coverage")
        .help("split it into nested matches");
    return;
  }
  if (!missing.empty()) {
    reportMissing(context, match, missing, hasOpaqueGuard);
  }
  const int lastUseful = walk.useful.find_last();
  for (int arm = walk.useful.find_first_unset(); arm >= 0; arm = walk.useful.find_next_unset(arm)) {
    const Range range = match.arms[arm].pattern->range;
    if (missing.empty() && arm > lastUseful && lastUseful >= 0) {
      context.error(Code::MatchUnreachableArm, range, "this arm is never reached")
          .help("remove it, or move it up")
          .note(match.arms[lastUseful].pattern->range, "with this arm, every value is already covered");
      return;
    }
    context.error(Code::MatchRedundantPattern, range, "no value is left for this arm")
        .help(match.arms[arm].guard ? "earlier arms take all that its pattern and guard allow"
                                    : "earlier arms take all that it fits; remove it, or move it up");
  }
}

void checkIrrefutable(Context& context, const Module& home, const Pattern& pattern) {
  SpaceBuilder builder(context.program.types, nullptr);
  CoverageWalk walk(context.program.types, &home, 1);
  walk.addArm(0, builder.build(pattern, nullptr));
  if (!walk.run(pattern.type).empty() || walk.gaveUp()) {
    context
        .error(Code::MatchNonExhaustive, pattern.range,
               "this pattern does not fit every " + quoted(toString(pattern.type)))
        .help("`l` cannot fail; use `match`");
  }
}

} // namespace sigilc::check
