// Tests that a user's program gives one answer for one position, by asking it again now and then.
#pragma once

#include "agents/agent.h"
#include "env/files/game_record.h"

namespace kalaha {

/// It asks a copy of its own, and later, so neither a fixed seed nor a memory of past answers hides
/// a bot's dice. All of it throws InputError, with the position, for a bot that fails.
class CrossExaminer {
 public:
  CrossExaminer(const Rules& rules, const Player& player)
      : rules_(rules), name_(player.name), batch_(player.batch), witness_(player.make()) {}

  /// Gets `agent`'s moves. Any thread may call this.
  void ask(Agent& agent, std::span<Turn> turns) const;
  /// Notes these answers, and asks again for a few of all so far.
  void hear(std::span<const Turn> turns);
  /// Asks again for each move that `seat` made, since that game is shown as the proof.
  void ask_again_along(const GameRecord& line, int seat);

  int64_t questions() const { return questions_; }

 private:
  struct Heard {
    Position position;
    int move;
  };

  void ask_again(std::span<const Heard> answers);

  Rules rules_;
  std::string name_;
  size_t batch_;
  std::unique_ptr<Agent> witness_;
  std::vector<Heard> heard_;
  Random random_{1};
  int64_t answers_ = 0;
  int64_t questions_ = 0;
};

}  // namespace kalaha
