#include "evaluation/truth/cross_examiner.h"

#include "env/notation.h"
#include "support/mapped.h"

namespace kalaha {

/// A question is repeated for each of the first answers, and then for one in sixteen.
constexpr int64_t kAnswersAllChecked = 256;
constexpr int64_t kAnswersPerCheck = 16;
constexpr size_t kAnswersRemembered = 1024;

void CrossExaminer::ask(Agent& agent, std::span<Turn> turns) const {
  // In its own batches, so that a program which fails slowly does so only once.
  for (size_t first = 0; first < turns.size(); first += batch_) {
    const std::span<Turn> batch = turns.subspan(first, std::min(batch_, turns.size() - first));
    agent.choose(batch);
    for (const Turn& turn : batch) {
      if (turn.move != kNoMove) continue;
      throw InputError("cannot certify {}: asked for a move in {}, it {}", name_,
                       to_string(rules_, turn.position), turn.fault);
    }
  }
}

void CrossExaminer::hear(std::span<const Turn> turns) {
  const auto any_heard = [&]() -> auto& { return heard_[random_.below(int(heard_.size()))]; };
  std::vector<Heard> doubted;
  for (const Turn& turn : turns) {
    if (legal_moves(turn.position).size() == 1) continue;
    (heard_.size() < kAnswersRemembered ? heard_.emplace_back() : any_heard()) = {turn.position,
                                                                                  turn.move};
    ++answers_;
    if (answers_ <= kAnswersAllChecked || answers_ % kAnswersPerCheck == 0)
      doubted.push_back(any_heard());
  }
  ask_again(doubted);
}

void CrossExaminer::ask_again_along(const GameRecord& line, int seat) {
  const std::vector<GameState> states = replay(rules_, line);
  std::vector<Heard> doubted;
  for (size_t ply = line.moves.size(); ply-- > 0;) {
    if (states[ply].seat == seat) doubted.push_back({states[ply].position, line.moves[ply]});
  }
  ask_again(doubted);
}

void CrossExaminer::ask_again(std::span<const Heard> answers) {
  auto turns = mapped(answers, [](const Heard& answer) { return Turn{answer.position}; });
  ask(*witness_, turns);
  questions_ += std::ssize(turns);
  for (size_t i = 0; i < turns.size(); ++i) {
    if (turns[i].move == answers[i].move) continue;
    throw InputError(
        "cannot certify {}: its move is not a function of the position. In {} it chose pit {}, and "
        "when it was asked again, pit {}",
        name_, to_string(rules_, turns[i].position), answers[i].move + 1, turns[i].move + 1);
  }
}

}  // namespace kalaha
