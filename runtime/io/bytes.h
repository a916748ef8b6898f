#pragma once

#include <cstdlib>
#include <string_view>

namespace sigil::io {

/// An endless source ends in an error here, before it uses up the machine's memory.
constexpr size_t maxTextBytes = size_t{1} << 30;
/// Stands beside the errno values for input past that limit.
constexpr int textTooLargeError = 1 << 16;

/// Receives bytes in order.
class Sink {
public:
  virtual ~Sink() = default;
  /// Both return false if the bytes exceed the sink's limit.
  virtual bool expect(size_t /*byteCount*/) { return true; }
  virtual bool add(std::string_view bytes) = 0;
};

/// Collects input, on any thread. A large std::string would spend most of its time on page faults and on copying
/// itself; this asks for huge pages and grows in place.
class Bytes final : public Sink {
public:
  Bytes() = default;
  Bytes(const Bytes&) = delete;
  Bytes& operator=(const Bytes&) = delete;
  ~Bytes() override { std::free(data_); }

  bool expect(size_t byteCount) override;
  bool add(std::string_view bytes) override;
  void swap(Bytes& other) noexcept;
  void dropFront(size_t count);
  void clear() { size_ = 0; }
  [[nodiscard]] std::string_view view() const { return {data_, size_}; }

private:
  void reserve(size_t capacity);

  char* data_ = nullptr;
  size_t size_ = 0;
  size_t capacity_ = 0;
};

} // namespace sigil::io
