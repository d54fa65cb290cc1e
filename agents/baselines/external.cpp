#include "agents/baselines/external.h"

#include <mutex>

#include "env/notation.h"
#include "support/child_process.h"
#include "support/text.h"

namespace kalaha {
namespace {

/// Added to the time for a program's first answer, since it has to start.
constexpr double kStartUpSeconds = 1;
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
  explicit Program(CommandLine command) : command_(std::move(command)) {}
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;
  ~Program() {
    idle_in_all -= static_cast<int>(idle_.size());
    close_down(idle_);
  }

  Process start() const { return std::make_unique<ChildProcess>(command_); }
  /// Null if none is idle, or if that one has ended meanwhile.
  Process take() {
    const std::scoped_lock lock(mutex_);
    if (idle_.empty()) return nullptr;
    --idle_in_all;
    Process process = std::move(idle_.back());
    idle_.pop_back();
    return process->speaks_within(0) ? nullptr : std::move(process);
  }
  void give_back(Process process) {
    if (idle_in_all >= kMostIdleProcesses) return close_down({&process, 1});
    const std::scoped_lock lock(mutex_);
    ++idle_in_all;
    idle_.push_back(std::move(process));
  }

  std::atomic<int64_t> answers{0};
  std::atomic<bool> is_talkative{false};

 private:
  static inline std::atomic<int> idle_in_all{0};
  CommandLine command_;
  std::mutex mutex_;
  std::vector<Process> idle_;
};

class External : public Agent {
 public:
  External(const Rules& rules, std::shared_ptr<Program> program, double seconds)
      : rules_(rules), program_(std::move(program)), seconds_(seconds) {}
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
        // A new process takes over, so that no late answer is taken for the next one.
        if (const Process faulty = std::move(process_)) close_down({&faulty, 1});
      } catch (const Interrupted&) {
        process_.reset();
        throw;
      }
    }
  }

 private:
  int ask(Position position) {
    if (!process_) process_ = program_->take();
    const Deadline deadline(seconds_ + (process_ ? 0 : kStartUpSeconds));
    if (!process_) process_ = program_->start();
    refuse_another_line(0);
    if (!process_->send(to_string(rules_, position))) throw RunError("does not read its input");

    int move = kNoMove;
    std::string fault;
    const bool in_time = within(deadline, [&] {
      try {
        move = read_move(rules_, position, process_->lines());
      } catch (const RunError& error) {
        fault = error.what();
      }
    });
    if (!in_time) {
      process_.reset();
      throw RunError("timed out");
    }
    if (move != kNoMove && !process_->has_read_all()) refuse_line(std::to_string(move + 1));
    // An illegal answer may be an earlier one, with the real one just behind it.
    const bool watched = program_->answers++ < kAnswersWatched || program_->is_talkative;
    refuse_another_line(watched ? kSecondLineSeconds : move == kNoMove ? 0.002 : 0);
    if (move == kNoMove) throw RunError("{}", fault);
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
  double seconds_;
  Process process_;
};

}  // namespace

Player external_player(std::string name, const Rules& rules, const CommandLine& command,
                       double seconds) {
  const auto shared = std::make_shared<Program>(command);
  const Path program = command.at(0);
  try {
    if (!check_program(program)) shared->start();  // Only the system can judge a compiled one.
  } catch (const RunError& error) {
    throw InputError("the program {} {}", show(program), error.what());
  }
  return {.name = std::move(name),
          .make = [=] { return std::make_unique<External>(rules, shared, seconds); },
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
  throw RunError("made the illegal move {} in the position {} ({}pits count from 1 to {})",
                 quote(answer), to_string(rules, position),
                 pit >= 0 && pit < rules.pits() ? "that pit is empty; " : "", rules.pits());
}

}  // namespace kalaha
