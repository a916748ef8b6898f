#include "emit/functions.h"

#include "ir/walk.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/STLExtras.h>

namespace sigilc::emit {

using ir::Arm, ir::Block, ir::Expr, ir::Op;

namespace {

/// Longer `else if` chains nest too deeply for C++ compilers.
constexpr std::size_t maxChainedArms = 64;
constexpr std::size_t minSwitchArms = 5;

bool isChain(llvm::ArrayRef<Arm> arms) {
  return arms.size() <= maxChainedArms && llvm::none_of(arms, [](const Arm& arm) { return arm.guard.has_value(); });
}

/// If the `else` holds nothing but another chain, goes on with that one's arms.
bool continuesChain(const Block& otherwise, llvm::ArrayRef<Arm>& arms) {
  if (otherwise.size() != 1 || otherwise[0].arms.size() < 2 || !isChain(otherwise[0].arms))
    return false;
  arms = otherwise[0].arms;
  return true;
}

/// How many of the first arms test the variant of one value and then leave the function.
std::size_t countSwitchArms(llvm::ArrayRef<Arm> arms) {
  return llvm::find_if_not(arms,
                           [&](const Arm& arm) {
                             const Expr* test = leadingVariantTest(arm);
                             return test && isSameAtom(test->operands[0], leadingVariantTest(arms[0])->operands[0]) &&
                                    ir::leavesFunction(arm.body);
                           }) -
         arms.begin();
}

std::optional<Expr> withoutLeadingTest(const Expr& test) {
  if (!test.is(Op::And))
    return std::nullopt;
  Expr rest = test;
  rest.operands.erase(rest.operands.begin());
  return rest.operands.size() == 1 ? rest.operands[0] : rest;
}

} // namespace

void FunctionWriter::writeBranch(llvm::ArrayRef<Arm> arms) {
  if (const std::size_t count = countSwitchArms(arms); count >= minSwitchArms) {
    writeSwitch(arms.take_front(count));
    arms = arms.drop_front(count);
  }
  // An arm that leaves the function needs no `else`.
  for (; arms.size() > 1 && ir::leavesFunction(arms.front().body); arms = arms.drop_front())
    writeStandaloneArm(arms.front(), arms.front().test, "");
  if (arms.size() == 1)
    return writeStatements(arms.front().body);
  if (isChain(arms))
    return writeChain(arms);
  code_.open("do {");
  for (const Arm& arm : arms.drop_back())
    writeStandaloneArm(arm, arm.test, ir::leavesFunction(arm.body) ? "" : "break;");
  writeBlock(arms.back().body);
  code_.close("} while (false);");
}

void FunctionWriter::writeSwitch(llvm::ArrayRef<Arm> arms) {
  llvm::MapVector<unsigned, std::vector<const Arm*>> cases;
  for (const Arm& arm : arms)
    cases[leadingVariantTest(arm)->variant].push_back(&arm);
  const Expr& sum = leadingVariantTest(arms[0])->operands[0];
  const bool isEnum = sum.type->layout == ir::Layout::Enum;
  code_.line("switch (" + (isEnum ? writer_.exact(sum) : writer_.member(sum) + "tag()") + ") {");
  for (const auto& [variant, caseArms] : cases) {
    const std::string& name = symbols_.types.variant(*sum.type, variant);
    // Not `variant`, as a native type may order its variants differently in C++.
    code_.open("case " + (isEnum ? name : symbols_.types.spell(*sum.type) + "::tagOf<" + name + ">") + ": {");
    writeCase(caseArms);
    code_.close();
  }
  code_.line("default: break;");
  code_.line("}");
}

void FunctionWriter::writeCase(llvm::ArrayRef<const Arm*> arms) {
  for (const Arm* arm : arms) {
    const std::optional<Expr> test = withoutLeadingTest(*arm->test);
    writeStandaloneArm(*arm, test, "");
    if (!test && !arm->guard)
      return;
  }
  code_.line("break;");
}

void FunctionWriter::writeStandaloneArm(const Arm& arm, const std::optional<Expr>& test, const std::string& exit) {
  const std::size_t names = scope_.mark();
  const bool opensTwice = test || !arm.setup.empty();
  if (opensTwice)
    code_.open(test ? "if (" + writer_.loose(*test) + ") {" : "{");
  writeStatements(arm.setup);
  if (arm.guard)
    code_.open("if (" + writer_.loose(*arm.guard) + ") {");
  writeStatements(arm.body);
  if (!exit.empty())
    code_.line(exit);
  if (arm.guard)
    code_.close();
  if (opensTwice)
    code_.close();
  scope_.release(names);
}

void FunctionWriter::writeChain(llvm::ArrayRef<Arm> arms) {
  code_.open("if (" + writer_.loose(*arms.front().test) + ") {");
  writeBlock(arms.front().body);
  for (arms = arms.drop_front(); arms.front().test || continuesChain(arms.front().body, arms);
       arms = arms.drop_front()) {
    code_.reopen("} else if (" + writer_.loose(*arms.front().test) + ") {");
    writeBlock(arms.front().body);
  }
  if (!arms.front().body.empty()) {
    code_.reopen("} else {");
    writeBlock(arms.front().body);
  }
  code_.close();
}

} // namespace sigilc::emit
