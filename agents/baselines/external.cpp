// The user's own program as a player.
#include "agents/baselines/baselines.h"
#include "env/notation.h"
#include "support/child_process.h"
#include "support/error.h"
#include "support/text.h"

namespace kalaha {
namespace {

/// Added to the time for a program's first answer, since it has to start.
constexpr double kStartUpSeconds = 1;

class External : public Agent {
 public:
  External(const Rules& rules, Path program, double seconds)
      : rules_(rules), program_(std::move(program)), seconds_(seconds) {}

  void choose(std::span<Turn> turns) override {
    for (Turn& turn : turns) {
      try {
        turn.move = ask(turn.position);
      } catch (const RunError& error) {
        turn.move = kNoMove;
        turn.fault = error.what();
        process_.reset();  // A late answer must not be taken for the next one.
      }
    }
  }

 private:
  int ask(Position position) {
    const double seconds = seconds_ + (process_ ? 0 : kStartUpSeconds);
    if (!process_) process_ = std::make_unique<ChildProcess>(program_);
    const std::string line = process_->ask(to_string(rules_, position), seconds);
    const std::string_view answer = trim(line);
    if (answer.size() != 1 || !legal_moves(position).contains(answer[0] - '1')) {
      throw RunError("made the illegal move {}", quote(answer));
    }
    return answer[0] - '1';
  }

  Rules rules_;
  Path program_;
  double seconds_;
  std::unique_ptr<ChildProcess> process_;
};

}  // namespace

std::unique_ptr<Agent> make_external(const Rules& rules, const Path& program, double seconds) {
  return std::make_unique<External>(rules, program, seconds);
}

}  // namespace kalaha
