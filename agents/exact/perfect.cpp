#include "agents/exact/perfect.h"

namespace kalaha {
namespace {

class Perfect : public Agent {
 public:
  explicit Perfect(std::shared_ptr<Solver> solver) : solver_(std::move(solver)) {}

  void choose(std::span<Turn> turns) override {
    for (Turn& turn : turns) turn.move = solver_->solve(turn.position, {.best_only = true}).move;
  }

  Analysis analyze(Position position, Random& random) override {
    Analysis analysis = analysis_of(solver_->solve(position));
    while (!position.is_over()) {
      analysis.line.push_back(move_in(position, random));
      position = play(solver_->rules(), position, analysis.line.back()).after;
    }
    return analysis;
  }

 private:
  std::shared_ptr<Solver> solver_;
};

}  // namespace

std::unique_ptr<Agent> make_perfect(std::shared_ptr<Solver> solver) {
  return std::make_unique<Perfect>(std::move(solver));
}

}  // namespace kalaha
