// posix_spawn, not uv_spawn: that forks, which copies the page tables of the whole heap for every child.

#include "sigil/io/spawn.h"

#include <fcntl.h>
#include <spawn.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <ranges>
#include <string_view>

namespace sigil::io {
namespace {

bool hasNul(const std::string& text) { return text.find('\0') != std::string::npos; }

/// What the system could not pass on as it is.
const char* flawOf(const Command& command) {
  if (command.argv.empty()) {
    return "the command is empty";
  }
  if (std::any_of(command.argv.begin(), command.argv.end(), hasNul) || hasNul(command.directory.value_or(""))) {
    return "the command holds a NUL character";
  }
  for (const auto& [name, value] : command.variables) {
    if (name.empty() || name.find('=') != std::string::npos || hasNul(name) || hasNul(value)) {
      return "an environment variable's name is empty or holds '=', or it holds a NUL character";
    }
  }
  return nullptr;
}

const std::string* variableOf(const Command& command, std::string_view name) {
  for (const auto& variable : command.variables) {
    if (variable.first == name) {
      return &variable.second;
    }
  }
  return nullptr;
}

class Environment {
public:
  explicit Environment(const Command& command) {
    own_.reserve(command.variables.size());
    for (const auto& [name, value] : command.variables) {
      entries_.push_back(own_.emplace_back(name + "=").append(value).data());
    }
    for (char** entry = environ; *entry != nullptr; ++entry) {
      const std::string_view text = *entry;
      if (variableOf(command, text.substr(0, text.find('='))) == nullptr) {
        entries_.push_back(*entry);
      }
    }
    entries_.push_back(nullptr);
  }

  char* const* get() { return entries_.data(); }

private:
  std::vector<std::string> own_;
  std::vector<char*> entries_;
};

/// The files to try, in order. posix_spawnp would search this program's PATH instead of the command's.
std::vector<std::string> listCandidates(const Command& command) {
  const std::string& name = command.argv.front();
  if (name.empty() || name.contains('/')) {
    return {name};
  }
  const std::string* ownPath = variableOf(command, "PATH");
  const char* path = ownPath != nullptr ? ownPath->c_str() : std::getenv("PATH");
  const std::string_view directories = path == nullptr ? "/bin:/usr/bin" : *path == '\0' ? "." : path;
  std::vector<std::string> candidates;
  for (const auto directory : std::views::split(directories, ':')) {
    candidates.push_back((directory.empty() ? "." : std::string(std::string_view(directory))) + "/" + name);
  }
  return candidates;
}

/// Far quicker than a spawn that fails.
bool isMissing(const std::string& program, const Command& command) {
  const std::string path = program.starts_with('/') ? program : command.directory.value_or(".") + "/" + program;
  return ::access(path.c_str(), F_OK) != 0 && errno == ENOENT;
}

class Setup : Pinned {
public:
  Setup(const Command& command, const std::array<int, 3>& streams) {
    posix_spawn_file_actions_init(&actions);
    for (int fd = 0; fd < 3; ++fd) {
      if (const int stream = streams.at(fd); stream < 0) {
        posix_spawn_file_actions_addopen(&actions, fd, "/dev/null", O_RDWR, 0);
      } else {
        posix_spawn_file_actions_adddup2(&actions, stream, fd);
      }
    }
    // libcurl opens sockets without O_CLOEXEC.
    posix_spawn_file_actions_addclosefrom_np(&actions, 3);
    if (command.directory) {
      posix_spawn_file_actions_addchdir_np(&actions, command.directory->c_str());
    }
    sigset_t signals;
    posix_spawnattr_init(&attributes);
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes, &signals);
    sigfillset(&signals);
    posix_spawnattr_setsigdefault(&attributes, &signals);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK);
  }
  ~Setup() {
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
  }

  posix_spawn_file_actions_t actions{};
  posix_spawnattr_t attributes{};
};

} // namespace

int spawn(const Command& command, const std::array<int, 3>& streams, pid_t& pid) {
  if (flawOf(command) != nullptr) {
    return EINVAL;
  }
  std::vector<char*> argv;
  argv.reserve(command.argv.size() + 1);
  for (const std::string& word : command.argv) {
    argv.push_back(const_cast<char*>(word.c_str()));
  }
  argv.push_back(nullptr);
  const Setup setup(command, streams);
  Environment environment(command);
  const auto start = [&](const char* program) {
    return posix_spawn(&pid, program, &setup.actions, &setup.attributes, argv.data(), environment.get());
  };
  // As execvp does: a file without a known format is a shell script, and one that cannot be run does not end the
  // search.
  int searchError = ENOENT;
  for (std::string& program : listCandidates(command)) {
    const int error = isMissing(program, command) ? ENOENT : start(program.c_str());
    if (error == ENOEXEC) {
      argv.front() = program.data();
      argv.insert(argv.begin(), const_cast<char*>("/bin/sh"));
      return start(argv.front());
    }
    if (error != EACCES && error != ENOENT && error != ENOTDIR) {
      return error;
    }
    searchError = searchError == EACCES ? EACCES : error;
  }
  return searchError;
}

std::string describeSpawnError(const Command& command, int error) {
  if (const char* flaw = flawOf(command)) {
    return flaw;
  }
  const bool badDirectory = command.directory && ::access((*command.directory + "/.").c_str(), X_OK) != 0;
  const std::string place = badDirectory ? " in '" + *command.directory + "'" : "";
  return "cannot run '" + command.argv.front() + "'" + place + ": " + describeErrno(error);
}

} // namespace sigil::io
