#include "cli/console.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <condition_variable>
#include <cstdio>
#include <mutex>
#include <thread>

#include "support/stop.h"
#include "support/stopwatch.h"
#include "support/system/files.h"
#include "support/text/numbers.h"
#include "support/text/text.h"

namespace kalaha {
namespace {

/// Trouble with standard error has nowhere to be reported.
void write_to_stderr(std::string_view text) {
  static_cast<void>(std::fwrite(text.data(), 1, text.size(), stderr));
}

size_t display_width(std::string_view text) {
  return static_cast<size_t>(
      std::count_if(text.begin(), text.end(), [](char c) { return (c & 0xc0) != 0x80; }));
}

size_t terminal_columns() {
  winsize size = {};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

/// Shows the latest line of progress from a thread of its own, so that no work is ever silent.
class Ticker {
 public:
  Ticker() = default;
  Ticker(const Ticker&) = delete;
  Ticker& operator=(const Ticker&) = delete;
  ~Ticker() {
    {
      const std::scoped_lock lock(mutex_);
      ending_ = true;
    }
    wake_.notify_one();
    if (thread_.joinable()) thread_.join();
  }

  void set(const std::string& line) {
    const std::scoped_lock lock(mutex_);
    if (line_.empty()) since_shown_.restart();
    if (line != line_) since_change_.restart();
    line_ = line;
    if (line.empty()) wipe();
    if (!line.empty() && !thread_.joinable()) thread_ = std::thread([this] { tick(); });
  }

  void write_above(std::string_view text) {
    const std::scoped_lock lock(mutex_);
    wipe();
    write_to_stderr(text);
  }

 private:
  void wipe() {
    if (std::exchange(on_screen_, false)) write_to_stderr("\r\x1b[K");
  }

  void tick() {
    const bool terminal = isatty(STDERR_FILENO) != 0;
    std::unique_lock lock(mutex_);
    while (!wake_.wait_for(lock, std::chrono::milliseconds(125), [this] { return ending_; })) {
      if (line_.empty() || since_shown_.seconds() < (terminal ? 0.24 : 3)) continue;
      since_shown_.restart();
      const double waited = since_change_.seconds();
      const std::string line =
          waited < 2 ? line_ : fmt::format("{} ({} so far)", line_, format_duration(waited));
      on_screen_ = terminal;
      write_to_stderr(terminal ? fmt::format("\r{}\x1b[K", line.substr(0, terminal_columns() - 1))
                               : line + "\n");
    }
  }

  std::mutex mutex_;
  std::condition_variable wake_;
  std::string line_;
  Stopwatch since_shown_;
  Stopwatch since_change_;
  bool on_screen_ = false;
  bool ending_ = false;
  std::thread thread_;
};

Ticker ticker;

}  // namespace

void print_text(std::string_view text) {
  clear_progress();
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw_if_stopped();
    throw RunError("cannot write to standard output: {}", system_reason());
  }
}

void print_line(std::string_view line) { print_text(fmt::format("{}\n", line)); }

void note(std::string_view line) { ticker.write_above(fmt::format("{}\n", line)); }

void warn(const std::string& message) { note("kalaha: warning: " + message); }

void show_progress(const std::string& line) { ticker.set(line); }

void clear_progress() { ticker.set(""); }

std::string launcher() {
  const char* script = std::getenv("KALAHA_LAUNCHER");
  return script != nullptr ? shell_word(script) : "kalaha";
}

bool input_is_terminal() { return isatty(STDIN_FILENO) != 0; }

void print_table(const std::vector<std::vector<std::string>>& rows, std::string_view alignment) {
  std::vector<size_t> widths(alignment.size());
  for (const auto& row : rows) {
    for (size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], display_width(row[i]));
  }
  for (const auto& row : rows) {
    std::string line;
    for (size_t i = 0; i < row.size(); ++i) {
      const std::string padding(widths[i] - display_width(row[i]), ' ');
      line += "  " + (alignment[i] == 'r' ? padding + row[i] : row[i] + padding);
    }
    print_line(line.substr(0, line.find_last_not_of(' ') + 1));
  }
}

LineReader standard_input() {
  return LineReader([] { return read_when_ready(STDIN_FILENO); });
}

}  // namespace kalaha
