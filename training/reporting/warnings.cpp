#include "training/reporting/warnings.h"

#include <cmath>

#include "models/encoder.h"
#include "support/text/numbers.h"

namespace kalaha {

std::string divergence_in(const Config& config, const Metrics& line) {
  // A value of zero is never further off than all the stones, and an even policy costs ln(pits).
  const double furthest = config.network.value == ValueKind::kMargin
                              ? Encoder(config.game, config.network).total()
                              : 2 * kWinWorth;
  const std::array<std::pair<const char*, double>, 2> limits = {
      {{"value", furthest * furthest}, {"policy", 2 * std::log(config.game.rules.pits()) + 1}}};
  for (const auto& [part, limit] : limits) {
    const double loss = line.find(fmt::format("{}_loss", part)).value_or(0);
    if (loss <= limit) continue;
    return fmt::format(
        "learning diverged: by {:.0f} games the {} loss was {:.3g}, and an untrained network's is "
        "below {:.3g}. Train again with a lower learner.learning_rate",
        line.find("games").value_or(0), part, loss, limit);
  }
  return "";
}

std::string idleness_in(const Config& config, const Metrics& line) {
  const LearnerConfig& learner = config.learner;
  const double steps = line.find("steps").value_or(HUGE_VAL);
  if (steps == 0) {
    const double needed = std::ceil(learner.batch_size / learner.reuse);
    const double given = line.find("positions").value_or(0);
    return "nothing was learned, as the learner took no step: " +
           (given < needed
                ? fmt::format(
                      "its first needs {:.0f} positions from finished games (learner.batch_size / "
                      "learner.reuse), and there were {:.0f}. Raise the limit",
                      needed, given)
                : "it learns from a round's games in the next round, and the limit came first. "
                  "Raise the limit, or lower selfplay.parallel_games");
  }
  if (learner.learning_rate == 0)
    return "the weights do not change, since learner.learning_rate is 0";
  if (steps > learner.warmup_steps) return "";
  return fmt::format("the learner took only {}, all within learner.warmup_steps; raise the limit",
                     counted(int64_t(std::max(steps, 0.0)), "step"));
}

}  // namespace kalaha
