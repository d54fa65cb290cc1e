#include "training/reporting/monitor.h"

#include "agents/naming/player_factory.h"
#include "agents/network_agent.h"
#include "evaluation/truth/reference_suite.h"
#include "evaluation/truth/suite_generator.h"
#include "support/system/machine.h"
#include "support/text/numbers.h"
#include "support/text/text.h"
#include "training/named_files.h"

namespace kalaha {
namespace {

constexpr int64_t kGamesPerLine = 1000;

/// For `auto` where no suite ships. It takes about a second to solve.
constexpr int kQuickSuiteSize = 450;

}  // namespace

// Both gaps grow with the run, so the log of even a very long one stays small.
bool evaluation_is_due(const RunState& state) {
  const int64_t last = state.progress.evaluated_at;
  const int64_t every = state.config.evaluation.every;
  const int64_t gap = std::max(std::clamp(last, 4 * kGamesPerLine, 40 * kGamesPerLine), last / 40);
  return every > 0 ? state.progress.games / every > last / every
                   : state.progress.games >= last + gap;
}

bool log_is_due(const RunState& state) {
  // An automatic evaluation waits for the next line, so that no line rests on only a few games.
  if (state.config.evaluation.every > 0 && evaluation_is_due(state)) return true;
  const int64_t last = state.progress.logged_at;
  return state.progress.games >= last + std::max(kGamesPerLine, last / 200);
}

void add_strength(const Strength& strength, Metrics& metrics) {
  metrics.kind = Metrics::kEvaluation;
  for (const Match& match : strength.matches) {
    const std::string& name = strength.players[match.pairing.opponent].name;
    metrics.add("match_games/" + name, match.tally().games());
    if (match.forfeits() > 0) metrics.add("forfeits/" + name, match.forfeits());
    if (match.forfeits() == match.tally().games()) continue;  // That measures nothing.
    const Interval interval = score_interval(match.results);
    metrics.add("score/" + name, match.results.score());
    metrics.add("score_low/" + name, interval.low);
    metrics.add("score_high/" + name, interval.high);
    metrics.add("elo/" + name, rate(match.results).elo);
  }
  if (strength.alone) {
    metrics.add("suite_positions", strength.alone->positions);
    metrics.add("suite_fewest_stones", strength.reach.fewest);
    metrics.add("suite_most_stones", strength.reach.most);
    metrics.add("suite_early_stones", strength.reach.early);
  }
  for (const auto& [name, errors] :
       {std::pair{"network", strength.alone}, {"search", strength.searching}}) {
    if (!errors) continue;
    metrics.add(fmt::format("blunder_rate/{}", name), errors->blunder_rate());
    metrics.add(fmt::format("blunder_rate_low/{}", name), errors->blunder_interval().low);
    metrics.add(fmt::format("blunder_rate_high/{}", name), errors->blunder_interval().high);
    metrics.add(fmt::format("stones_lost/{}", name), errors->stones_lost());
  }
}

Monitor::Monitor(const Config& config, int threads, Notify warn)
    : config_(config), pool_(threads), warn_(std::move(warn)) {
  const PlayerFactory factory(config.game, {});
  const auto checked = [&](const char* key, const std::string& name,
                           const std::function<AgentSpec()>& find) {
    return in_context(key, [&] {
      try {
        AgentSpec spec = find();
        factory.check(spec);
        return spec;
      } catch (const NoSuchAgent&) {
        throw InputError(
            "{} is no built-in agent, and no such path exists in {}; put it back, or name another",
            quote(name), show(config.folders.at(0)));
      }
    });
  };
  for (const std::string& name : config.evaluation.opponents)
    specs_.push_back(
        checked("evaluation.opponents", name, [&] { return named_opponent(config, name); }));
  make_labels_distinct(specs_);
  reference_opponent_ =
      checked("evaluation.reference_opponent", config.evaluation.reference_opponent,
              [&] { return named_reference_opponent(config); });
  choose_game(exactly(config.game), games_declared_by(specs_), warn_);
}

SolverResources Monitor::resources(const Notify& progress) {
  return {&pool_, kDefaultMemoryBudget, {}, {cache_folder(), warn_, progress}};
}

void Monitor::prepare_baselines(const Notify& progress) {
  std::vector<AgentSpec> specs = specs_;
  // A config with no baselines asks for no matches at all.
  if (basis_for(config_.game, reach_) == Basis::kMatches && !specs.empty() &&
      std::ranges::count(specs, reference_opponent_.label, &AgentSpec::label) == 0)
    specs.push_back(reference_opponent_);
  baselines_ = PlayerFactory(config_.game, resources(progress)).prepare(specs);
}

void Monitor::prepare_suite(const Path& kept, const Notify& progress) {
  load_suite(kept, progress);
  reach_ = reach_of(suite_);
}

void Monitor::load_suite(const Path& kept, const Notify& progress) {
  const Game& game = config_.game;
  if (config_.evaluation.suite.empty()) return;
  if (path_exists(kept)) {
    try {
      suite_ = read_suite(game, kept);
      return;
    } catch (const InputError& error) {
      warn_(fmt::format("{}; making the suite again", error.what()));
    }
  }
  progress("solving positions to measure it on");
  if (config_.evaluation.suite == "auto") {
    suite_ = shipped_suite(game);
    if (suite_.empty()) suite_ = generate_quick_suite(game, kQuickSuiteSize, pool_);
  } else if (asks_for_reference(config_)) {
    suite_ = reference_suite(game, resources(progress));
  } else {
    suite_ = in_context("evaluation.suite", [&] { return named_suite(config_); });
  }
  if (!suite_.empty()) write_atomically(kept, {format_suite(game, suite_, "For evaluation only.")});
}

Strength Monitor::measure(const std::shared_ptr<const Network>& network, int games,
                          const Notify& progress) {
  const SearchSettings& search = config_.evaluation.search;
  const Notify evaluating = [&](const std::string& line) { progress("evaluating: " + line); };
  Strength strength;
  strength.reach = reach_;
  strength.players = {
      network_player(fmt::format("model:{}", search.simulations), {network, search})};
  strength.players.insert(strength.players.end(), baselines_.begin(), baselines_.end());
  const auto errors_of = [&](const Player& player) {
    return score_suite(suite_, player, kEvaluationSeed, pool_, ignore_notice, evaluating).total;
  };
  const auto work = [&] {
    if (!suite_.empty()) strength.alone = errors_of(network_player("", {network, {0}}));
    if (!suite_.empty()) strength.searching = errors_of(strength.players[0]);
    const int pairs = (games + 1) / 2;
    keep_in(strength.matches, [&] {
      return hold_matches(config_.game, strength.players,
                          first_against_rest(static_cast<int>(strength.players.size())), {},
                          {pairs, kEvaluationSeed, {}, evaluating}, pool_);
    });
  };
  return keeping(work, [&] {
    for (const Match& match : strength.matches) {
      const int baseline = match.pairing.opponent;
      if (match.forfeits() > 0 && forfeiters_.insert(baseline).second)
        std::ranges::for_each(
            describe_forfeits(match, {"the model", strength.players[baseline].name}), warn_);
    }
    return strength;
  });
}

}  // namespace kalaha
