// Lines of text, from a file's bytes or from a pipe as they come.
#pragma once

#include <functional>
#include <optional>
#include <string>

namespace kalaha {

constexpr size_t kMaxTextBytes = size_t{256} << 20;
constexpr size_t kMaxLineBytes = size_t{16} << 10;

class LineReader {
 public:
  /// Waits for more bytes. Gives none at the end.
  using Source = std::function<std::string()>;

  explicit LineReader(Source source) : source_(std::move(source)) {}
  explicit LineReader(std::string_view bytes);

  /// The next line as `decode_text` gives it, or nothing at the end. It waits for no more than that
  /// line. One past kMaxLineBytes is cut short, but stays past it.
  std::optional<std::string> next();
  /// Whether bytes have come beyond the last line.
  bool holds_more() const;

 private:
  void start();
  void read_more();

  Source source_;
  std::string bytes_;
  size_t taken_ = 0;
  bool started_ = false;
  bool ended_ = false;
  bool skipping_ = false;
  bool after_return_ = false;
};

/// Whether a read would not have to wait.
bool is_ready_within(int descriptor, double seconds);
/// A LineReader's source for a pipe or a terminal. A signal or a deadline ends its wait.
std::string read_when_ready(int descriptor);

}  // namespace kalaha
