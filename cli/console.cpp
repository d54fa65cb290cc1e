#include "cli/console.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>

#include "support/files.h"
#include "support/interrupt.h"
#include "support/text.h"

namespace kalaha {
namespace {

const Stopwatch since_start;
double progress_shown_at = 0;
bool progress_on_screen = false;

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

}  // namespace

void print_text(std::string_view text) {
  clear_progress();
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw_if_interrupted();
    throw RunError("cannot write to standard output: {}", system_reason());
  }
}

void print_line(std::string_view line) { print_text(fmt::format("{}\n", line)); }

void note(std::string_view line) {
  clear_progress();
  write_to_stderr(fmt::format("{}\n", line));
}

void warn(const std::string& message) { note("kalaha: warning: " + message); }

void show_progress(const std::string& line) {
  static const bool terminal = isatty(STDERR_FILENO) != 0;
  const double now = since_start.seconds();
  if (now - progress_shown_at < (terminal ? 0.25 : 3)) return;
  progress_shown_at = now;
  progress_on_screen = terminal;
  write_to_stderr(terminal ? fmt::format("\r{}\x1b[K", line.substr(0, terminal_columns() - 1))
                           : line + "\n");
}

void clear_progress() {
  if (progress_on_screen) write_to_stderr("\r\x1b[K");
  progress_on_screen = false;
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
