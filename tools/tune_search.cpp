// Tunes the constants of the tuned search by SPSA (Spall, 1992), for the fewest stones lost.
//
//   tune-search STEPS SUITE MODEL...
//
// Each step moves all constants up or down at random, and plays some positions with that change and
// with its opposite. The constants then move a little toward the better of the two. Make the suite
// with `kalaha suite`, and judge the result on another.
#include <fmt/format.h>

#include "agents/network_agent.h"
#include "evaluation/truth/suite_score.h"
#include "support/system/machine.h"
#include "support/text/numbers.h"

namespace kalaha {
namespace {

struct Tunable {
  const char* name;
  float TunedConstants::* member;
};
constexpr std::array<Tunable, 8> kTunables = {
    {{"stones_per_logit", &TunedConstants::stones_per_logit},
     {"temperature", &TunedConstants::temperature},
     {"root_breadth", &TunedConstants::root_breadth},
     {"pull_of_doubt", &TunedConstants::pull_of_doubt},
     {"own_visits", &TunedConstants::own_visits},
     {"visits_to_cool", &TunedConstants::visits_to_cool},
     {"prior_in_choice", &TunedConstants::prior_in_choice},
     {"stones_per_doubt", &TunedConstants::stones_per_doubt}}};
static_assert(sizeof(TunedConstants) == kTunables.size() * sizeof(float));

/// The steps take these budgets in turn, and the longer searches play fewer positions.
constexpr std::array kSimulations = {16, 64, 64, 256};
constexpr double kPositionsAtOneSimulation = 6000;
/// The logarithm of the factor by which a trial changes each constant.
constexpr double kTrialChange = 0.25;
/// The same for a step, if its trials differ by one standard error. It falls in a line to zero.
constexpr double kFirstStep = 0.012;

using Signs = std::array<double, kTunables.size()>;
using Networks = std::vector<std::shared_ptr<const Network>>;

TunedConstants moved(TunedConstants constants, const Signs& signs, double change) {
  for (size_t i = 0; i < signs.size(); ++i)
    constants.*kTunables[i].member *= float(std::exp(signs[i] * change));
  return constants;
}

SuiteScore score_with(const SearchParts& parts, const Suite& suite, ThreadPool& pool) {
  return score_suite(suite, network_player("", parts), 0, pool);
}

/// How much less the first lost than the second, in standard errors.
double advantage(const SuiteScore& first, const SuiteScore& second) {
  double sum = 0;
  double squares = 1;  // So that two equal scores give 0.
  for (size_t i = 0; i < first.answers.size(); ++i) {
    const double gain = second.answers[i].cost() - first.answers[i].cost();
    sum += gain;
    squares += gain * gain;
  }
  return sum / std::sqrt(squares);
}

TunedConstants tune(int steps, const Suite& suite, const Networks& networks, ThreadPool& pool) {
  TunedConstants constants;
  Random random(1);
  for (int step = 0; step < steps; ++step) {
    const int simulations = kSimulations[step % kSimulations.size()];
    const auto& network = networks[random.below(int(networks.size()))];
    Suite some(size_t(kPositionsAtOneSimulation / std::sqrt(simulations)));
    for (SolvedPosition& solved : some) solved = suite[random.below(int(suite.size()))];
    Signs signs;
    for (double& sign : signs) sign = random.chance(0.5) ? 1 : -1;
    const auto trial = [&](double change) {
      const TunedConstants changed = moved(constants, signs, change);
      return score_with({network, {.simulations = simulations, .constants = changed}}, some, pool);
    };
    const double size = kFirstStep * (steps - step) / steps;
    constants =
        moved(constants, signs, size * advantage(trial(kTrialChange), trial(-kTrialChange)));
  }
  return constants;
}

void run(const std::vector<std::string>& arguments) {
  if (arguments.size() < 3) throw InputError("usage: tune-search STEPS SUITE MODEL...");
  const int steps = in_context("STEPS", [&] { return parse_int(arguments[0], 0, INT32_MAX); });
  Game game;
  Networks networks;
  for (const std::string& path : std::span(arguments).subspan(2)) {
    const Model model = load_model(path);
    if (networks.empty()) game = model.game;
    if (model.game.rules != game.rules) throw InputError("{} is for other rules", path);
    networks.push_back(integer_network(model));
  }
  const Suite suite = read_suite(game, arguments[1]);

  ThreadPool pool(available_threads());
  const TunedConstants tuned = tune(steps, suite, networks, pool);
  for (const auto& [name, member] : kTunables)
    fmt::print("{}: {:.3g} -> {:.3g}\n", name, TunedConstants().*member, tuned.*member);
  for (const int simulations : {16, 64, 256}) {
    const auto lost_with = [&](const TunedConstants& constants) {
      double sum = 0;
      for (const auto& network : networks) {
        const SearchParts parts = {network, {.simulations = simulations, .constants = constants}};
        sum += score_with(parts, suite, pool).total.stones_lost();
      }
      return sum / double(networks.size());
    };
    fmt::print("stones lost with {} simulations: {:.4f} -> {:.4f}\n", simulations, lost_with({}),
               lost_with(tuned));
  }
}

}  // namespace
}  // namespace kalaha

int main(int count, char** arguments) {
  try {
    kalaha::run({arguments + 1, arguments + count});
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "tune-search: %s\n", error.what());
    return 2;
  }
}
