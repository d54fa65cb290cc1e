// Another program, with pipes to its input and from its output. It never outlives this one.
#pragma once

#include <sys/types.h>

#include <optional>
#include <string>

#include "support/stop.h"
#include "support/system/files.h"
#include "support/system/line_reader.h"
#include "support/system/ownership.h"

namespace kalaha {

/// The program that a shell would start for `name`; empty if there is none.
Path find_on_path(std::string_view name);

/// A program's path, and then its arguments.
using CommandLine = std::vector<std::string>;

/// `command`, made to start in `folder` wherever this process has gone since.
CommandLine from_folder(const Path& folder, const CommandLine& command);

class ChildProcess {
 public:
  /// Starts the program directly, with no shell. Throws RunError if it cannot. With a `log`, both
  /// its output and its errors are added to that file.
  explicit ChildProcess(const CommandLine& command, const Path& log = {});
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  /// Kills the program and all that it started.
  ~ChildProcess();

  /// False in a forked copy of this process, which can neither reach the program nor end it.
  bool is_ours() const { return lifeline_.is_open(); }

  /// Returns false if the program has stopped reading.
  bool send(const std::string& line);
  /// It may have left the last line end.
  bool has_read_all() const;
  LineReader& lines() { return lines_; }
  /// Whether `lines` has something new within this time, if only its end.
  bool speaks_within(double seconds) const;

  /// Tells the program that no more input will come.
  void hang_up() { input_ = OwnedDescriptor(); }
  void signal(int number) const;
  /// Nothing while it runs. Then its exit status, or 128 plus the signal that ended it.
  std::optional<int> status();
  /// Waits for it to end by itself. One that goes on printing is given up on.
  void wait_until(Deadline deadline);

 private:
  pid_t pid_ = 0;
  pid_t keeper_ = 0;
  std::optional<int> status_;
  OwnedDescriptor lifeline_;
  OwnedDescriptor input_;
  OwnedDescriptor input_reader_;  ///< Kept open, so that writing to a dead child raises no SIGPIPE.
  OwnedDescriptor output_;
  LineReader lines_;
};

}  // namespace kalaha
