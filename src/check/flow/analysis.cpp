#include "check/flow/analysis.h"

#include "check/flow/builder.h"
#include "check/flow/crossings.h"
#include "check/flow/search.h"
#include "check/type_search.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/MapVector.h>

#include <algorithm>
#include <set>

namespace sigilc::check::flow {
namespace {

constexpr size_t maxPathNotes = 8;

/// Reports the arrivals in one graph, and summarises the declarations in it.
class GraphSolver {
public:
  GraphSolver(Analysis& analysis, Graph& graph, ArrivalHandler handler)
      : analysis_(analysis), graph_(graph), search_(graph), handler_(handler) {
    graph.finish();
    for (const Sink& sink : graph.sinks) {
      sinksByNode_[sink.node].push_back(&sink);
    }
  }

  /// The summary is complete after `solve`.
  void addInterface(llvm::ArrayRef<Position> positions, Summary& summary) {
    interfaces_.emplace_back(positions, &summary);
    for (auto [index, position] : llvm::enumerate(positions)) {
      if (position.isOutput) {
        outputs_[position.shape->node] = {&summary, static_cast<unsigned>(index), position.token};
      }
    }
  }

  void solve() {
    llvm::MapVector<std::pair<Token, NodeId>, std::vector<const Source*>> groups;
    for (const Source& source : graph_.sources) {
      groups[{source.token, analysis_.labels ? 0 : source.firstInnerNode}].push_back(&source);
    }
    for (const auto& [key, sources] : groups) {
      followSources(sources);
    }
    for (auto [positions, summary] : interfaces_) {
      for (auto [index, position] : llvm::enumerate(positions)) {
        if (position.isInput) {
          followInput(position, index, *summary);
        }
      }
    }
  }

private:
  struct Output {
    Summary* summary;
    unsigned position;
    Token token;
  };

  llvm::ArrayRef<const Sink*> getSinks(NodeId node) const {
    const auto found = sinksByNode_.find(node);
    return found != sinksByNode_.end() ? found->second : llvm::ArrayRef<const Sink*>();
  }

  void followSources(llvm::ArrayRef<const Source*> sources) {
    const Source& first = *sources.front();
    const llvm::ArrayRef<NodeId> reached = search_.run(sources);
    for (NodeId node : reached) {
      if (!analysis_.labels && graph_.isShared(node) && node < first.firstInnerNode) {
        return report(node, {node, {}, nullptr});
      }
      for (const Sink* sink : getSinks(node)) {
        if (analysis_.labels && sink->checkedToken != first.token) {
          report(node, *sink);
        } else if (sink->target.resource == first.token) {
          return report(node, *sink);
        }
      }
    }
    for (NodeId node : reached) {
      // A caller makes its own source for a position of a labelled type.
      if (const auto output = outputs_.find(node); output != outputs_.end() && output->second.token != first.token) {
        const Search::Visit& visit = search_.getVisit(node);
        output->second.summary->sources.push_back(
            {output->second.position, first.token, visit.source->range, visit.transforms, visit.source->trace});
      }
    }
  }

  void followInput(const Position& input, unsigned index, Summary& summary) {
    const Source source{input.shape->node, input.token, {}};
    // One path for each target is enough, which keeps a summary small however many crossings lie below it.
    llvm::SmallDenseMap<std::tuple<const Constant*, Token, Token>, size_t> sinkIndices;
    for (NodeId node : search_.run(&source)) {
      const TransformSet& transforms = search_.getVisit(node).transforms;
      if (const auto output = outputs_.find(node);
          output != outputs_.end() && output->second.summary == &summary && node != source.node) {
        summary.links.push_back({index, output->second.position, transforms});
      }
      for (const Sink* sink : getSinks(node)) {
        const Target& target = sink->target;
        if (target.resource != 0 && !std::ranges::contains(summary.sources, target.resource, &Source::token)) {
          continue;
        }
        Sink copy{index, target, sink->trace, transforms | sink->transforms,
                  input.token != 0 ? input.token : sink->checkedToken};
        const auto [entry, isNew] =
            sinkIndices.try_emplace({target.boundary, target.resource, copy.checkedToken}, summary.sinks.size());
        if (isNew) {
          summary.sinks.push_back(std::move(copy));
        } else if (Sink& known = summary.sinks[entry->second]; known.transforms &= copy.transforms) {
          known.trace = copy.trace;
          known.target = copy.target;
        }
      }
    }
  }

  void report(NodeId node, const Sink& sink) {
    const Search::Visit& visit = search_.getVisit(node);
    const Source& source = *visit.source;
    // One argument may reach a crossing through several positions.
    const std::tuple key{source.range.begin, source.token, sink.target.handleRange.begin};
    if (reported_.contains(key)) {
      return;
    }
    Diagnostic* error = handler_({source.range, source.token, visit.transforms | sink.transforms, sink.target,
                                  analysis_.labels ? nullptr : analysis_.usings[source.token - 1]});
    if (!error) {
      return;
    }
    reported_.insert(key);
    if (analysis_.labels) {
      addPath(*error, source, search_.listPassages(node), sink);
    }
  }

  static void addPath(Diagnostic& error, const Source& source, llvm::ArrayRef<const Passage*> passages,
                      const Sink& sink) {
    std::vector<Diagnostic::Note> notes;
    const auto addNote = [&](Range range, const char* before, const Declaration* callee, const char* after) {
      if (!callee->module->isLibrary) {
        notes.push_back({range, before + quoted(callee->name) + after});
      }
    };
    for (const Step* step = source.trace; step && notes.size() < maxPathNotes / 2; step = step->next) {
      addNote(step->range, "", step->callee, " gets the data here");
    }
    for (const Passage* passage : passages.take_front(maxPathNotes / 4)) {
      addNote(passage->range, "the data passes through ", passage->callee, "");
    }
    const Step* step = sink.trace;
    for (; step->next; step = step->next) {
      if (notes.size() + 1 < maxPathNotes) {
        addNote(step->range, "the data is passed to ", step->callee, "");
      }
    }
    notes.push_back({step->range, "the data crosses the boundary here"});
    error.notes.insert(error.notes.begin(), notes.begin(), notes.end());
  }

  Analysis& analysis_;
  const Graph& graph_;
  Search search_;
  ArrivalHandler handler_;
  llvm::DenseMap<NodeId, llvm::SmallVector<const Sink*, 1>> sinksByNode_;
  llvm::DenseMap<NodeId, Output> outputs_;
  std::vector<std::pair<llvm::ArrayRef<Position>, Summary*>> interfaces_;
  std::set<std::tuple<Loc, Token, Loc>> reported_;
};

llvm::DenseSet<const Type*> listResourceTypes(const Program& program) {
  llvm::DenseSet<const Type*> resources;
  for (const Type* owned : program.types.getOwnedTypes().vec()) {
    if (!owned->has(Type::HasVariable) && !owned->has(Type::HasError)) {
      resources.insert(program.types.erase(owned->element()));
    }
  }
  return resources;
}

class ProgramSolver {
public:
  ProgramSolver(Context& context, LabelTable* labels, ArrivalHandler handler)
      : context_(context), references_(context.getReferences()), analysis_{context.program, references_, labels},
        handler_(handler), isSolved_(references_.getComponents().size()), isExported_(references_.size()) {
    analysis_.summaries.resize(references_.size());
    if (!labels) {
      carrierSearch_.emplace(context.program, [&types = context.program.types,
                                               resources = listResourceTypes(context.program)](const Type* type) {
        return type->is(TypeKind::Function) || type->is(TypeKind::Parameter) ||
               (type->decl && type->decl->form == TypeForm::Opaque) || resources.contains(types.erase(type));
      });
    }
    for (unsigned node = 0; node < references_.size(); ++node) {
      for (unsigned named : references_.getReferences(node)) {
        if (references_.getComponentIndex(named) != references_.getComponentIndex(node)) {
          isExported_[named] = true;
        }
      }
    }
    for (const Test* test : context.program.tests) {
      for (unsigned named : references_.listReferences(*test)) {
        isExported_[named] = true;
      }
    }
  }

  void solve() {
    const std::vector<bool> isRoot = markRoots();
    for (unsigned node = 0; node < references_.size(); ++node) {
      if (isRoot[node] && context_.isSoundUserCode(*references_.getDeclaration(node).module)) {
        solveWithCallees({node});
      }
    }
    for (const Test* test : context_.program.tests) {
      std::vector<unsigned> named = references_.listReferences(*test);
      if (context_.isSoundUserCode(*test->module) &&
          (hasUsing(*test->body) || llvm::any_of(named, [&](unsigned node) { return isRoot[node]; }))) {
        std::erase_if(named, [&](unsigned node) { return !needsSummary(node); });
        solveWithCallees(named);
        Graph graph(context_.program.types, analysis_.labels);
        Builder(analysis_, graph, llvm::DenseMap<unsigned, Shape*>(), *test->module).addTest(*test);
        GraphSolver(analysis_, graph, handler_).solve();
      }
    }
  }

private:
  /// Labels matter only in what leads to a crossing, and resources in what leads to a `using`.
  std::vector<bool> markRoots() const {
    return references_.markReferrers([&](unsigned node) {
      const Function* function = references_.getFunction(node);
      return analysis_.labels ? function && isCrossing(context_.program.types, *function)
                              : hasUsing(references_.getBody(node));
    });
  }

  static bool hasUsing(const Expr& body) {
    bool found = false;
    forEachExprWhile(body, [&](const Expr& expr) {
      found = found || llvm::isa<UsingExpr>(expr);
      return !found;
    });
    return found;
  }

  /// Whether data may enter or leave it.
  bool needsSummary(unsigned node) {
    return !carrierSearch_ || llvm::any_of(references_.getSignatureType(node)->parts,
                                           [&](const Type* type) { return carrierSearch_->holdsTarget(type); });
  }

  void solveWithCallees(std::vector<unsigned> pending) {
    std::vector<unsigned> components;
    while (!pending.empty()) {
      const unsigned index = references_.getComponentIndex(pending.back());
      pending.pop_back();
      if (!isSolved_[index]) {
        isSolved_[index] = true;
        components.push_back(index);
        for (unsigned member : references_.getComponents()[index].nodes) {
          llvm::copy_if(references_.getReferences(member), std::back_inserter(pending),
                        [&](unsigned named) { return needsSummary(named); });
        }
      }
    }
    llvm::sort(components);
    for (unsigned index : components) {
      solveComponent(references_.getComponents()[index].nodes);
    }
  }

  /// Declarations that name each other share one graph, and each has the same nodes for all its uses in there.
  void solveComponent(llvm::ArrayRef<unsigned> members) {
    Graph graph(context_.program.types, analysis_.labels);
    llvm::DenseMap<unsigned, Shape*> signatures;
    std::vector<std::vector<Position>> positions(members.size());
    for (auto [node, own] : llvm::zip(members, positions)) {
      signatures[node] =
          graph.makeSignature(references_.getSignatureType(node), references_.getDeclaration(node).nameRange, {}, &own);
    }
    for (unsigned node : members) {
      const Function* function = references_.getFunction(node);
      Builder(analysis_, graph, signatures, *references_.getDeclaration(node).module)
          .addFunction(signatures[node], function ? function->parameters : llvm::ArrayRef<const Local*>(),
                       references_.getBody(node));
    }
    GraphSolver solver(analysis_, graph, handler_);
    for (auto [node, own] : llvm::zip(members, positions)) {
      if (isExported_[node]) {
        solver.addInterface(own, analysis_.summaries[node]);
      }
    }
    solver.solve();
  }

  Context& context_;
  const ReferenceGraph& references_;
  Analysis analysis_;
  ArrivalHandler handler_;
  std::vector<bool> isSolved_;
  /// By node: whether it is named outside its component.
  std::vector<bool> isExported_;
  /// Finds the types that may hold a resource.
  std::optional<TypeSearch> carrierSearch_;
};

} // namespace

void followLabels(Context& context, LabelTable& labels, ArrivalHandler handler) {
  ProgramSolver(context, &labels, handler).solve();
}

void followResources(Context& context, ArrivalHandler handler) { ProgramSolver(context, nullptr, handler).solve(); }

} // namespace sigilc::check::flow
