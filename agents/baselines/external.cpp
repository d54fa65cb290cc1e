#include "agents/baselines/external.h"

#include <mutex>

#include "env/notation.h"
#include "support/text/text.h"

namespace kalaha {
namespace {

/// Added to the time for a program's first answer, since it has to start.
constexpr double kStartUpSeconds = 1;
/// How long a program is watched before any game, to see whether it fails to start.
constexpr double kFailedStartSeconds = 0.1;
/// For a program to end once its input is closed.
constexpr double kClosingSeconds = 1;
/// A program's first answers, and all once it has erred so, are followed by a wait for a second
/// line. After the others, one is noticed only as it gets in the way.
constexpr int kAnswersWatched = 2;
constexpr double kSecondLineSeconds = 0.03;
/// Of all programs together, as each holds several file descriptors.
constexpr int kMostIdleProcesses = 32;

using Process = std::unique_ptr<ChildProcess>;

void close_down(std::span<const Process> processes) {
  for (const Process& process : processes) process->hang_up();
  Deadline deadline(kClosingSeconds);
  if (stop_requested) {
    static const Deadline for_all_programs = deadline;
    deadline = for_all_programs;
  }
  for (const Process& process : processes) process->wait_until(deadline);
}

/// What the instances of one player share. A process that one is done with waits here for the next,
/// so that a program which is slow to start does so once a thread.
class Program {
 public:
  Program(std::string name, ExternalProgram program, Notify warn)
      : name_(std::move(name)), program_(std::move(program)), warn_(std::move(warn)) {}
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;
  ~Program() {
    idle_in_all -= static_cast<int>(idle_.size());
    close_down(idle_);
  }

  double seconds() const { return program_.seconds; }
  Process start() const {
    return std::make_unique<ChildProcess>(from_folder(program_.folder, program_.command));
  }
  /// Throws InputError if the program does not start. Otherwise its process waits to be used.
  void start_first() {
    try {
      Process process = start();
      // A go-between such as `env` starts, and then ends as a shell does if a program is missing.
      if (process->speaks_within(kFailedStartSeconds)) {
        close_down({&process, 1});
        if (const int status = process->status().value_or(0); status == 126 || status == 127)
          throw RunError("could not start: it ended at once, with status {}", status);
        return;
      }
      give_back(std::move(process));
    } catch (const RunError& error) {
      throw InputError(
          "the program {} {}. It must be executable (chmod +x). A script's first line must name an "
          "installed interpreter, as in #!/bin/sh, with no byte-order mark before it and no "
          "Windows line end (CRLF)",
          show(program_.command.at(0)), error.what());
    }
  }
  /// Null if none is idle, or if that one has ended meanwhile or is another process's.
  Process take() {
    const std::scoped_lock lock(mutex_);
    if (idle_.empty()) return nullptr;
    --idle_in_all;
    Process process = std::move(idle_.back());
    idle_.pop_back();
    return process->is_ours() && !process->speaks_within(0) ? std::move(process) : nullptr;
  }
  void give_back(Process process) {
    if (idle_in_all >= kMostIdleProcesses) return close_down({&process, 1});
    const std::scoped_lock lock(mutex_);
    ++idle_in_all;
    idle_.push_back(std::move(process));
  }

  void tell_if_first(const std::string& fault) {
    if (!has_erred_.exchange(true)) warn_(fmt::format("{} {}", name_, fault));
  }

  std::atomic<int64_t> answers{0};
  std::atomic<bool> is_talkative{false};

 private:
  static inline std::atomic<int> idle_in_all{0};
  std::string name_;
  ExternalProgram program_;
  Notify warn_;
  std::atomic<bool> has_erred_{false};
  std::mutex mutex_;
  std::vector<Process> idle_;
};

class External : public Agent {
 public:
  External(const Rules& rules, std::shared_ptr<Program> program)
      : rules_(rules), program_(std::move(program)) {}
  External(const External&) = delete;
  External& operator=(const External&) = delete;
  ~External() override {
    if (process_) program_->give_back(std::move(process_));
  }

  void choose(std::span<Turn> turns) override {
    for (Turn& turn : turns) {
      throw_if_stopped();
      try {
        turn.move = ask(turn.position);
      } catch (const RunError& error) {
        turn.move = kNoMove;
        turn.fault = error.what();
        turn.is_broken = dynamic_cast<const EmptyPitChosen*>(&error) == nullptr;
        // A new process takes over, so that no late answer is taken for the next one.
        if (const Process faulty = std::move(process_)) close_down({&faulty, 1});
        program_->tell_if_first(turn.fault);
      } catch (const Interrupted&) {
        process_.reset();
        throw;
      }
    }
  }

 private:
  int ask(Position position) {
    if (!process_) process_ = program_->take();
    const Deadline deadline(program_->seconds() +
                            (process_ && program_->answers > 0 ? 0 : kStartUpSeconds));
    if (!process_) process_ = program_->start();
    refuse_another_line(0);
    if (!process_->send(to_string(rules_, position))) throw RunError("does not read its input");

    int move = kNoMove;
    std::exception_ptr fault;
    const bool in_time = within(deadline, [&] {
      try {
        move = read_move(rules_, position, process_->lines());
      } catch (const RunError&) {
        fault = std::current_exception();
      }
    });
    if (!in_time) {
      process_.reset();
      if (program_->answers > 0) throw RunError("timed out");
      throw RunError(
          "timed out before its first answer (does it flush its output after each line?)");
    }
    if (move != kNoMove && !process_->has_read_all()) refuse_line(std::to_string(move + 1));
    // An illegal answer may be an earlier one, with the real one just behind it.
    const bool watched = program_->answers++ < kAnswersWatched || program_->is_talkative;
    refuse_another_line(watched ? kSecondLineSeconds : move == kNoMove ? 0.002 : 0);
    if (fault) std::rethrow_exception(fault);
    return move;
  }

  void refuse_another_line(double seconds) {
    if (!process_->speaks_within(seconds)) return;
    std::optional<std::string> line;
    try {
      within(Deadline(0.002), [&] { line = process_->lines().next(); });
    } catch (const InputError&) {
      line = "?";
    }
    if (line) refuse_line(*line);
  }

  [[noreturn]] void refuse_line(const std::string& line) {
    program_->is_talkative = true;
    throw RunError(
        "printed more than one line for a move, such as {} (other text belongs on standard error)",
        quote(line));
  }

  Rules rules_;
  std::shared_ptr<Program> program_;
  Process process_;
};

}  // namespace

Player external_player(std::string name, const Rules& rules, const ExternalProgram& program,
                       const Notify& warn) {
  const auto shared = std::make_shared<Program>(name, program, warn);
  shared->start_first();
  return {.name = std::move(name),
          .make = [=] { return std::make_unique<External>(rules, shared); },
          .is_external = true};
}

int read_move(const Rules& rules, Position position, LineReader& lines) {
  std::optional<std::string> line;
  try {
    line = lines.next();
  } catch (const InputError& error) {
    throw RunError("printed text that cannot be read: {}", error.what());
  }
  if (!line) throw RunError("crashed or exited");
  if (line->size() > kMaxLineBytes) throw RunError("printed a line without end");
  const std::string_view answer = trim(*line);
  const int pit = answer.size() == 1 ? answer[0] - '1' : kNoMove;
  if (legal_moves(position).contains(pit)) return pit;
  const bool is_a_pit = pit >= 0 && pit < rules.pits();
  const std::string fault = fmt::format(
      "made the illegal move {} in the position {} ({}pits count from 1 to {})", quote(answer),
      to_string(rules, position), is_a_pit ? "that pit is empty; " : "", rules.pits());
  if (is_a_pit) throw EmptyPitChosen("{}", fault);
  throw RunError("{}", fault);
}

}  // namespace kalaha
