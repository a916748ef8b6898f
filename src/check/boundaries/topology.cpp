#include "check/boundaries/boundaries.h"

#include <llvm/ADT/DenseSet.h>

#include <map>

namespace sigilc::check {
namespace {

using llvm::dyn_cast;

bool isIn(const Declaration& decl, llvm::StringRef module, syntax::Root root = syntax::Root::Stdlib) {
  return decl.module->source->root == root && decl.module->source->path == module;
}

void checkPlacement(Context& context, const modules::Module& home, const Expr& expr) {
  const auto* name = dyn_cast<FunctionExpr>(&expr);
  if (!name) {
    return;
  }
  const Function& function = *name->function;
  const bool isConfig = home.root == syntax::Root::Config;
  if (isIn(function, "topology") && &home != home.project->topology) {
    context
        .error(Code::TopologyConstructorLocation, expr.range,
               "a project makes its handles only in src/topology.lib.sigil")
        .help("declare a constant there, and name it here as `•topology.name`");
  } else if (isIn(function, "config") && !isConfig) {
    context.error(Code::TopologyConstructorLocation, expr.range, "a project makes its bindings only in config/");
  } else if (isIn(function, "process") && function.isInternal && function.name.ends_with("Env") && !isConfig) {
    context.error(Code::TopologyEnvAccess, expr.range, "a project reads `process.env` only in config/")
        .help("export the value from config/NAME.lib.sigil, and read it as `•config.name`");
  }
}

void refusePlainUrl(Context& context, const Expr& expr) {
  const auto* name = dyn_cast<FunctionExpr>(&expr);
  if (name && isIn(*name->function, "httpClient") &&
      (name->function->name == "fetch" || name->function->name == "fetchWith")) {
    context.error(Code::TopologyRawEndpoint, expr.range, "a project with a topology cannot request a plain URL")
        .help("declare the service with `§topology.httpService`, and call `§httpClient.get` or its like with that "
              "handle");
  }
}

/// The literal in `§topology.logSink("name")`.
std::optional<llvm::StringRef> declaredName(const Constant& constant) {
  const Function* maker = calledFunction(*constant.value);
  if (!maker || !isIn(*maker, "topology")) {
    return std::nullopt;
  }
  const auto* name = dyn_cast<LiteralExpr>(llvm::cast<CallExpr>(constant.value)->arguments.front());
  return name ? std::optional(name->value.text) : std::nullopt;
}

/// The functions and constants that a constant names, directly or not.
llvm::DenseSet<const Declaration*> reachedFrom(const Constant& root) {
  llvm::DenseSet<const Declaration*> reached;
  for (llvm::SmallVector<const Expr*> pending{root.value}; !pending.empty();) {
    forEachExpr(*pending.pop_back_val(), [&](const Expr& expr) {
      if (const auto* name = dyn_cast<ConstantExpr>(&expr); name && reached.insert(name->constant).second) {
        pending.push_back(name->constant->value);
      } else if (const auto* call = dyn_cast<FunctionExpr>(&expr); call && reached.insert(call->function).second) {
        pending.push_back(call->function->body);
      }
    });
  }
  return reached;
}

void checkWorld(Context& context, const Module& topology, const ModuleScope& config) {
  TypeStore& types = context.program.types;
  const llvm::StringRef environment = config.module->name;
  if (llvm::none_of(topology.constants, [&](const Constant* constant) {
        return declaredName(*constant) == environment && !isHandleType(types.shape(constant->type));
      })) {
    context
        .error(Code::TopologyEnvNotFound, topology.source->source->start(),
               "the topology has no environment " + quoted(environment))
        .help("add " +
              quoted("c " + environment + "=(§topology.environment(\"" + environment + "\"):§topology.Environment)"));
  }
  const Value value = config.values.lookup("world");
  const auto* world = std::get_if<const Constant*>(&value);
  const TypeDecl* type = world ? (*world)->type->decl : nullptr;
  if (!type || !isIn(*type, "runtime", syntax::Root::World)) {
    context.error(Code::TopologyInvalidConfig, world ? (*world)->nameRange : config.source().source->start(),
                  "this environment needs `c world=(…:†runtime.World)`");
    return;
  }
  const llvm::DenseSet<const Declaration*> bound = reachedFrom(**world);
  for (const Constant* handle : topology.constants) {
    if (isHandleType(types.shape(handle->type)) && declaredName(*handle) && !bound.contains(handle)) {
      context
          .error(Code::TopologyMissingBinding, (*world)->nameRange,
                 "this world does not bind " + quoted("•topology." + handle->name))
          .note(handle->nameRange, "the handle is declared here");
    }
  }
}

void checkHandleNames(Context& context, const Module& topology) {
  std::map<std::pair<const Type*, llvm::StringRef>, const Constant*> seen;
  for (const Constant* constant : topology.constants) {
    if (const std::optional<llvm::StringRef> name = declaredName(*constant)) {
      if (auto [entry, isNew] = seen.try_emplace({context.program.types.erase(constant->type), *name}, constant);
          !isNew) {
        context.error(Code::TopologyDuplicate, constant->value->range, "two handles are named " + quoted(*name))
            .note(entry->second->nameRange, "the other is here");
      }
    }
  }
}

} // namespace

void checkTopology(Context& context, bool needsEnvironment) {
  bool hasTopology = false;
  for (const auto& project : context.graph.projects) {
    if (project->isPackage || !project->topology || !context.scopeOf(*project->topology).isSound) {
      continue;
    }
    hasTopology = true;
    const Module& topology = *context.scopeOf(*project->topology).module;
    checkHandleNames(context, topology);
    if (project->config && context.scopeOf(*project->config).isSound) {
      checkWorld(context, topology, context.scopeOf(*project->config));
    } else if (!project->config && needsEnvironment) {
      context
          .error(Code::TopologyEnvRequired, project->topology->source->start(),
                 "a project with a topology needs an environment")
          .help("pass `--env NAME` to use config/NAME.lib.sigil");
    }
  }
  for (const Module& module : context.program.modules) {
    if (!module.source->project) {
      continue;
    }
    forEachBody(module, [&](const Expr& body, const Type*, const Function*) {
      forEachExpr(body, [&](const Expr& expr) {
        checkPlacement(context, *module.source, expr);
        if (hasTopology && (module.source->project->isPackage || module.source->project->topology)) {
          refusePlainUrl(context, expr);
        }
      });
    });
  }
}

} // namespace sigilc::check
