#include "sigil/native/regex_program.h"

#include "sigil/native/regex_properties.h"

#include <algorithm>
#include <map>

namespace sigil::regex {
namespace {

constexpr std::size_t maxInstructionCount = 1'000'000;

/// The captures in a node are numbered consecutively.
void findCaptureRange(const Node& node, int& first, int& last) {
  if (node.kind == NodeKind::Capture) {
    first = std::min(first, node.captureIndex);
    last = std::max(last, node.captureIndex);
  }
  for (const Node& child : node.children)
    findCaptureRange(child, first, last);
}

class Compiler {
public:
  std::optional<Program> compile(const Pattern& pattern) {
    program_.registerCount = 2 * (pattern.captureCount + 1);
    emitNode(pattern.root, {.canMemoize = !pattern.root.contains(NodeKind::Backreference)});
    emit({Opcode::Accept});
    return isTooLarge() ? std::nullopt : std::optional(std::move(program_));
  }

private:
  struct Context {
    bool isBackward = false;
    bool canMemoize = false;
    int iterationStart = noIndex;
  };

  bool isTooLarge() const { return program_.instructions.size() + iterationCount_ / 2 > maxInstructionCount; }
  int getNextIndex() const { return static_cast<int>(program_.instructions.size()); }

  int emit(Instruction instruction) {
    program_.instructions.push_back(instruction);
    return getNextIndex() - 1;
  }

  int emitSplit(bool prefersTarget, Context context) {
    return emit({.opcode = Opcode::Split,
                 .isNegated = prefersTarget,
                 .operand = context.iterationStart,
                 .memoIndex = context.canMemoize ? program_.memoCount++ : noIndex});
  }

  void pointHere(int index) { program_.instructions[index].target = getNextIndex(); }

  int addClass(const CharClass& charClass) {
    const auto [entry, isNew] = classIndices_.try_emplace(&charClass, program_.classes.size());
    if (isNew) {
      CompiledClass& compiled = program_.classes.emplace_back(resolveClass(charClass));
      for (Char character = 0; character < compiled.ascii.size(); ++character)
        compiled.ascii[character] = compiled.characters.contains(character);
    }
    return entry->second;
  }

  void emitNode(const Node& node, Context context) {
    switch (node.kind) {
    case NodeKind::Class:
      emit({.opcode = Opcode::Class, .isBackward = context.isBackward, .operand = addClass(node.charClass)});
      break;
    case NodeKind::Sequence:
      for (std::size_t index = 0; index < node.children.size(); ++index)
        emitNode(node.children[context.isBackward ? node.children.size() - 1 - index : index], context);
      break;
    case NodeKind::Alternation: emitAlternation(node, context); break;
    case NodeKind::Capture:
      emit({.opcode = Opcode::Store, .operand = 2 * node.captureIndex + (context.isBackward ? 1 : 0)});
      emitNode(node.children.front(), context);
      emit({.opcode = Opcode::Store, .operand = 2 * node.captureIndex + (context.isBackward ? 0 : 1)});
      break;
    case NodeKind::Repeat: emitRepeat(node, context); break;
    case NodeKind::Lookahead:
    case NodeKind::Lookbehind: {
      const int lookaround = emit({.opcode = Opcode::Lookaround, .isNegated = node.isNegated});
      emitNode(node.children.front(), {.isBackward = node.kind == NodeKind::Lookbehind});
      emit({Opcode::Accept});
      pointHere(lookaround);
      break;
    }
    case NodeKind::Backreference:
      emit({.opcode = Opcode::Backreference,
            .isBackward = context.isBackward,
            .caseMode = node.caseMode,
            .operand = node.captureIndex});
      break;
    case NodeKind::TextStart: emit({Opcode::TextStart}); break;
    case NodeKind::TextEnd: emit({Opcode::TextEnd}); break;
    case NodeKind::WordBoundary:
      emit({.opcode = Opcode::WordBoundary, .isNegated = node.isNegated, .operand = addClass(node.charClass)});
      break;
    }
  }

  void emitAlternation(const Node& node, Context context) {
    std::vector<int> jumps;
    for (std::size_t index = 0; index + 1 < node.children.size(); ++index) {
      const int split = emitSplit(false, context);
      emitNode(node.children[index], context);
      jumps.push_back(emit({Opcode::Jump}));
      pointHere(split);
    }
    emitNode(node.children.back(), context);
    for (const int jump : jumps)
      pointHere(jump);
  }

  void emitIteration(const Node& body, Context context) {
    ++iterationCount_;
    int firstCapture = INT_MAX;
    int lastCapture = 0;
    findCaptureRange(body, firstCapture, lastCapture);
    if (lastCapture != 0)
      emit({.opcode = Opcode::Clear, .operand = 2 * firstCapture, .target = 2 * lastCapture + 2});
    emitNode(body, context);
  }

  void emitRepeat(const Node& node, Context context) {
    const Node& body = node.children.front();
    for (int count = 0; count < node.minCount && !isTooLarge(); ++count)
      emitIteration(body, context);
    const bool mayBeEmpty = body.canMatchEmpty();
    Context inner = context;
    if (mayBeEmpty)
      inner.iterationStart = program_.registerCount++;
    const int copyCount = node.maxCount == unbounded ? 1 : node.maxCount - node.minCount;
    std::vector<int> splits;
    while (std::ssize(splits) < copyCount && !isTooLarge()) {
      splits.push_back(emitSplit(!node.isGreedy, context));
      if (mayBeEmpty)
        emit({.opcode = Opcode::Store, .operand = inner.iterationStart});
      emitIteration(body, inner);
      if (mayBeEmpty)
        emit({.opcode = Opcode::RequireProgress, .operand = inner.iterationStart});
      if (node.maxCount == unbounded)
        emit({.opcode = Opcode::Jump, .target = splits.front()});
    }
    for (const int split : splits)
      pointHere(split);
  }

  Program program_;
  std::map<const CharClass*, int> classIndices_;
  std::size_t iterationCount_ = 0; ///< Counts towards the limit, since an iteration may have no instruction.
};

} // namespace

std::optional<Program> compileProgram(const Pattern& pattern) { return Compiler().compile(pattern); }

} // namespace sigil::regex
