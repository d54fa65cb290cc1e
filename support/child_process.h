// Another program, spoken to a line at a time.
#pragma once

#include <sys/types.h>

#include <string>

#include "support/files.h"
#include "support/line_reader.h"

namespace kalaha {

class ChildProcess {
 public:
  /// Starts `program` directly, with no shell and no arguments. Throws RunError if it cannot.
  explicit ChildProcess(const Path& program);
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  /// Closes the program's input, gives it a moment, and ends it and all that it started.
  ~ChildProcess();

  /// Sends a line and returns the next one that the program prints. Throws RunError if the program
  /// ends, or does not answer in time.
  std::string ask(const std::string& line, double seconds);

 private:
  pid_t pid_ = 0;
  Descriptor input_;
  Descriptor input_reader_;  ///< Kept open, so that writing to a dead child raises no SIGPIPE.
  Descriptor output_;
  Deadline deadline_;  ///< For the answer that is awaited.
  LineReader lines_;
};

}  // namespace kalaha
