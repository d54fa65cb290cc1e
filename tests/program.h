// Runs the built `kalaha` as a user would.
#pragma once

#include <sys/types.h>

#include <nlohmann/json.hpp>

#include "tests/helpers.h"

namespace kalaha {

using Json = nlohmann::json;
using Words = std::vector<std::string>;

struct Finished {
  int status;  ///< 128 plus the signal, if one ended it.
  std::string out;
  std::string err;
  int64_t peak_kilobytes = 0;

  std::vector<Json> json_lines() const;
  /// Throws if there is none.
  Json last_line() const;
  /// The last line of a run that must have succeeded.
  Json json() const;
};

class Running {
 public:
  /// Starts in `folder`, or `inside` it. Past `file_limit` bytes, unless it is 0, writes fail as on
  /// a full disk.
  Running(const Scratch& folder, const Words& words, uint64_t file_limit = 0,
          const std::string& inside = "");
  Running(const Running&) = delete;
  Running& operator=(const Running&) = delete;
  ~Running();

  void type(const std::string& text) const;
  std::string output_so_far() const { return contents(streams_ / "out"); }
  std::string errors_so_far() const { return contents(streams_ / "err"); }
  void signal(int number) const;
  /// Closes the input and waits.
  Finished finish();

 private:
  Path streams_;
  Descriptor input_;
  pid_t pid_;
};

std::string program_path();

/// Polls until `condition` holds. False if it has not after a minute.
bool eventually(const std::function<bool()>& condition);

/// A fixture with a folder to work in.
class Program : public testing::Test {
 public:
  Finished run(const Words& words, const std::string& input = "") const;
  /// Expects status 2, no output, and one line of complaint that has `cause` in it.
  void expect_refusal(const Words& words, const std::string& cause) const;

  /// Sends `signal` once standard error has `sign` in it, and expects status 130.
  Finished stop_at(const Words& words, const std::string& sign, int signal) const;

  Scratch here;
};

}  // namespace kalaha
