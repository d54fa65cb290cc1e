#include "training/reporting/monitor.h"

#include "agents/network_agent.h"
#include "agents/player_factory.h"
#include "evaluation/openings.h"
#include "evaluation/suite_generator.h"
#include "support/machine.h"

namespace kalaha {
namespace {

/// The same for all runs, so that their curves can be compared.
constexpr uint64_t kEvaluationSeed = 1;
constexpr int64_t kGamesPerLine = 1000;

/// Fewer positions for a short run, so that solving them stays a small part of it.
int suite_size(const Limits& limits) {
  double positions = 450;
  if (limits.games > 0) positions = std::min(positions, static_cast<double>(limits.games) / 250);
  if (limits.seconds > 0) positions = std::min(positions, 7.5 * limits.seconds);
  return std::max(30, static_cast<int>(positions));
}

}  // namespace

// Both gaps grow with the run, so the log of even a very long one stays small.
bool evaluation_is_due(const RunState& state) {
  const int64_t last = state.progress.evaluated_at;
  const int64_t every = state.config.evaluation.every;
  const int64_t gap =
      std::max(std::clamp(2 * last, 4 * kGamesPerLine, 10 * kGamesPerLine), last / 40);
  return every > 0 ? state.progress.games / every > last / every
                   : state.progress.games >= last + gap;
}

bool log_is_due(const RunState& state) {
  // An automatic evaluation waits for the next line, so that no line has only a few games behind
  // it.
  if (state.config.evaluation.every > 0 && evaluation_is_due(state)) return true;
  const int64_t last = state.progress.logged_at;
  return state.progress.games >= last + std::max(kGamesPerLine, last / 200);
}

void add_strength(const Strength& strength, Metrics& metrics) {
  for (const Match& match : strength.matches) {
    const std::string& name = strength.players[match.pairing.opponent].name;
    metrics.add("score/" + name, match.results.score());
    metrics.add("elo/" + name, rate(match.results).elo);
  }
  if (!strength.alone || !strength.searching) return;
  metrics.add("blunder_rate/network", strength.alone->blunder_rate());
  metrics.add("blunder_rate/search", strength.searching->blunder_rate());
  metrics.add("stones_lost/network", strength.alone->stones_lost());
  metrics.add("stones_lost/search", strength.searching->stones_lost());
}

Monitor::Monitor(const Config& config, int threads, const Notify& warn)
    : config_(config), pool_(threads) {
  std::vector<AgentSpec> specs = parse_agents(config.evaluation.opponents);
  make_labels_distinct(specs);
  choose_game(exactly(config.game), carriers_of(specs), warn);
  baselines_ =
      PlayerFactory(config.game, {&pool_, kDefaultMemoryBudget, {}, {cache_folder(), warn}})
          .prepare(specs);
}

void Monitor::prepare_suite(const Path& kept, bool may_reuse, const Notify& warn) {
  const std::string& source = config_.evaluation.suite;
  if (source.empty()) return;
  if (may_reuse && path_exists(kept)) {
    try {
      suite_ = read_suite(config_.game, kept);
      return;
    } catch (const InputError& error) {
      warn(fmt::format("{}; making the suite again", error.what()));
    }
  }
  suite_ = source == "auto" ? generate_quick_suite(config_.game, suite_size(config_.stop), pool_)
                            : read_suite(config_.game, source);
  if (!suite_.empty())
    write_atomically(kept, {format_suite(config_.game, suite_, "For evaluation only.")});
}

Strength Monitor::measure(const Model& model, int games) {
  const auto network = integer_network(model);
  const SearchSettings& search = config_.evaluation.search;
  Strength strength;
  strength.players = {
      network_player(fmt::format("model:{}", search.simulations), {network, search})};
  strength.players.insert(strength.players.end(), baselines_.begin(), baselines_.end());
  const int pairs = (games + 1) / 2;
  strength.matches = play_matches(config_.game.rules, strength.players,
                                  first_against_rest(static_cast<int>(strength.players.size())),
                                  make_openings(config_.game, {}, pairs, kEvaluationSeed, pool_),
                                  {pairs, kEvaluationSeed}, pool_);
  if (suite_.empty()) return strength;
  strength.alone =
      score_suite(suite_, network_player("", {network, {0}}), kEvaluationSeed, pool_).total;
  strength.searching = score_suite(suite_, strength.players[0], kEvaluationSeed, pool_).total;
  return strength;
}

}  // namespace kalaha
