// What the functions of one program share while they are written: global names, and what a file has used.
#pragma once

#include "emit/types.h"
#include "ir/ir.h"

namespace sigilc::emit {

class Symbols {
public:
  explicit Symbols(const ir::Program& program);

  /// Forgets what has been used.
  void startFile();

  const std::string& nameOf(const ir::Function& function) const { return functions_.find(&function)->second; }
  /// The qualified name and template arguments.
  std::string nameOf(const ir::Native& native);
  std::string site(ir::Position position);
  std::string lineDirective(ir::Position position) const;
  /// The macros that the sites spelled so far expand through.
  void writeSiteMacros(Code& code) const;

  const ir::Program& program;
  NameScope globals;
  std::set<std::string> nativeModules;
  std::set<std::string> bridges;
  TypeWriter types{globals, nativeModules};
  bool usesTasks = false;
  bool usesRegions = false;

private:
  llvm::DenseMap<const ir::Function*, std::string> functions_;
  std::map<unsigned, std::string> siteMacros_;
  NameScope siteNames_;
};

/// `bridge::a::b` for the provider `a/b`.
std::string bridgeNamespace(llvm::StringRef provider);

} // namespace sigilc::emit
