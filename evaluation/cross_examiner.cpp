#include "evaluation/cross_examiner.h"

#include "env/notation.h"

namespace kalaha {

/// A question is repeated for each of the first answers, and then for one in sixteen.
constexpr int64_t kAnswersAllChecked = 256;
constexpr int64_t kAnswersPerCheck = 16;
constexpr size_t kAnswersRemembered = 1024;

int CrossExaminer::answer_of(Agent& agent, Position position) const {
  Turn turn = {position};
  agent.choose({&turn, 1});
  if (turn.move != kNoMove) return turn.move;
  throw InputError("cannot certify {}: asked for a move in {}, it {}", name_,
                   to_string(rules_, position), turn.fault);
}

void CrossExaminer::hear(std::span<const Turn> turns) {
  const auto any_heard = [&]() -> auto& { return heard_[random_.below(int(heard_.size()))]; };
  for (const Turn& turn : turns) {
    if (legal_moves(turn.position).size() == 1) continue;
    (heard_.size() < kAnswersRemembered ? heard_.emplace_back() : any_heard()) = {turn.position,
                                                                                  turn.move};
    ++answers_;
    if (answers_ > kAnswersAllChecked && answers_ % kAnswersPerCheck != 0) continue;
    const auto [position, move] = any_heard();
    ask_again(position, move);
  }
}

void CrossExaminer::ask_again_along(const GameRecord& line, int seat) {
  const std::vector<Table> tables = replay(rules_, line);
  for (size_t ply = line.moves.size(); ply-- > 0;) {
    if (tables[ply].seat == seat) ask_again(tables[ply].position, line.moves[ply]);
  }
}

void CrossExaminer::ask_again(Position position, int move) {
  const int again = answer_of(*witness_, position);
  ++questions_;
  if (again == move) return;
  throw InputError(
      "cannot certify {}: its move is not a function of the position. In {} it answered {}, and "
      "when it was asked again, {}",
      name_, to_string(rules_, position), move + 1, again + 1);
}

}  // namespace kalaha
