#include "support/system/line_reader.h"

#include <poll.h>
#include <unistd.h>

#include <cmath>
#include <utility>

#include "support/stop.h"
#include "support/text/encoding.h"
#include "support/text/text.h"

namespace kalaha {

LineReader::LineReader(std::string_view bytes)
    : bytes_(to_utf8(bytes)), started_(true), ended_(true) {}

void LineReader::read_more() {
  const std::string more = source_();
  bytes_.erase(0, std::exchange(taken_, 0)).append(more);
  ended_ = more.empty();
}

void LineReader::start() {
  read_more();
  started_ = true;
  // UTF-16 comes from a saved file, so nothing is lost by reading all of it first.
  while (has_utf16_mark(bytes_) && !ended_ && bytes_.size() < kMaxTextBytes) read_more();
  bytes_ = to_utf8(bytes_);
}

std::optional<std::string> LineReader::next() {
  if (!started_) start();
  while (!ended_ || taken_ < bytes_.size()) {
    if (stop_requested) throw Interrupted();
    if (taken_ < bytes_.size() && std::exchange(after_return_, false) && bytes_[taken_] == '\n') {
      ++taken_;
    }
    const std::string_view rest = std::string_view(bytes_).substr(taken_);
    const std::string_view line = rest.substr(0, rest.find_first_of("\r\n"));
    const bool whole = line.size() < rest.size();
    if (!whole && !ended_ && line.size() <= kMaxLineBytes) {
      if (skipping_ || !line.empty()) throw_if_stopped();  // A line may trickle in without end.
      read_more();
      continue;
    }
    after_return_ = whole && rest[line.size()] == '\r';
    taken_ += line.size() + size_t{whole};
    if (std::exchange(skipping_, !whole) || (!whole && line.empty())) continue;
    return line.size() > kMaxLineBytes ? std::string(line) : plain_text(line);
  }
  return std::nullopt;
}

bool LineReader::holds_more() const {
  const std::string_view rest = std::string_view(bytes_).substr(taken_);
  return !rest.empty() && !(after_return_ && rest == "\n");
}

bool is_ready_within(int descriptor, double seconds) {
  pollfd input = {descriptor, POLLIN, 0};
  return poll(&input, 1, int(std::ceil(1000 * seconds))) > 0;
}

std::string read_when_ready(int descriptor) {
  // In short waits, since a signal may go to another thread.
  while (!is_ready_within(descriptor, std::min(DeadlineScope::current().seconds_left(), 0.05)))
    throw_if_stopped();
  std::string bytes(4096, '\0');
  bytes.resize(std::max<ssize_t>(0, read(descriptor, bytes.data(), bytes.size())));
  return bytes;
}

}  // namespace kalaha
