#pragma once

#include <doctest/doctest.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>
#include <string_view>

namespace sigilc::testing {

inline bool contains(std::string_view text, std::string_view part) { return text.find(part) != text.npos; }

/// A fresh temporary folder that is removed with this object.
class Folder {
public:
  Folder() { REQUIRE(::mkdtemp(root_.data()) != nullptr); }
  ~Folder() { std::filesystem::remove_all(root_); }
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;

  const std::string& root() const { return root_; }
  std::string path(const std::string& name) const { return root_ + "/" + name; }
  bool has(const std::string& name) const { return std::filesystem::exists(path(name)); }

  std::string read(const std::string& name) const {
    std::ostringstream bytes;
    bytes << std::ifstream(path(name)).rdbuf();
    return has(name) ? bytes.str() : "(no such file)";
  }

  void write(const std::string& name, std::string_view bytes) const {
    std::filesystem::create_directories(std::filesystem::path(path(name)).parent_path());
    REQUIRE((std::ofstream(path(name)) << bytes << std::flush).good());
  }

  void writeScript(const std::string& name, std::string_view text) const {
    write(name, text);
    std::filesystem::permissions(path(name), std::filesystem::perms::owner_all);
  }

private:
  std::string root_ = std::filesystem::temp_directory_path() / "sigilc-test-XXXXXX";
};

} // namespace sigilc::testing
