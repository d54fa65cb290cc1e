// What `eval`, `certify` and `solve` do, with their JSON as the result.
#include "agents/naming/guide_choice.h"
#include "bindings/python/caller.h"
#include "bindings/python/entrant.h"
#include "evaluation/matches/match.h"
#include "evaluation/result_json.h"
#include "evaluation/truth/reference_suite.h"
#include "support/text/text.h"

namespace kalaha::python {
namespace {

std::string blunders(const Entrant& entrant, const std::optional<Game>& wanted, const Path& suite,
                     const std::string& seed_text, const Limits& limits) {
  const uint64_t seed = parse_seed(seed_text);
  Json result;
  limits.run([&](const SolverResources& resources) {
    const SuiteChoice choice(suite.string());
    const Game game = game_for(wanted, {entrant}, choice.declared_games());
    const Suite positions = choice.load(game, resources);
    PlayerFactory factory(game, resources);
    const SuiteScore score =
        score_suite(positions, entrant.prepare(game, factory), seed, *resources.pool, warn);
    result = suite_json(game.rules, score);
  });
  return json_line(result);
}

std::string match(const Entrant& agent, const Entrant& opponent, const std::optional<Game>& wanted,
                  const std::string& games_text, const Path& openings_name,
                  const std::string& seed_text, const Limits& limits) {
  const int games = parse_named("games", games_text, 1, kMaxMatchGames);
  const uint64_t seed = parse_seed(seed_text);
  Json result;
  limits.run([&](const SolverResources& resources) {
    const OpeningChoice choice =
        in_context("openings", [&] { return parse_openings(openings_name.string()); });
    const Game game = game_for(wanted, {agent, opponent}, choice.file.declared_games());
    PlayerFactory factory(game, resources);
    const std::vector<Player> players = {agent.prepare(game, factory),
                                         opponent.prepare(game, factory)};
    const std::vector<Match> matches = hold_matches(
        game, players, {{0, 1}}, choice, {pairs_for(games, warn), seed}, *resources.pool, warn);
    result = matches_json(players, matches).at(0);
  });
  return json_line(result);
}

std::string certificate_for(const Entrant& entrant, const std::optional<Game>& wanted,
                            const std::string& seat, const std::string& time,
                            const Limits& limits) {
  const CertifySettings settings = {in_context("seat", [&] { return parse_seat(seat); }),
                                    limits.memory};
  const double seconds = in_context("time", [&] { return parse_time_limit(time); });
  Certificate certificate;
  limits.run([&](const SolverResources& resources) {
    const Game game = game_for(wanted, {entrant});
    const auto walk = [&] {
      if (!entrant.policy) return certify(game, entrant.spec, settings, resources);
      PlayerFactory factory(game, resources);
      return certify(game, entrant.prepare(game, factory), settings, *resources.pool);
    };
    certificate = kept_within(Deadline(seconds), walk);
    if (!certificate.worst) warn("the " + describe_shortfall(certificate));
  });
  return json_line(certificate_json(certificate, true));
}

/// The pit that `entrant` plays in each position that is not over.
std::vector<Turn> moves_of(const Entrant& entrant, const Game& game,
                           const std::vector<Position>& positions,
                           const SolverResources& resources) {
  PlayerFactory factory(game_for(game, {entrant}), resources);
  Random random(1);
  std::vector<Turn> turns;
  for (const Position position : positions) {
    if (!position.is_over()) turns.push_back({position, &random});
  }
  entrant.prepare(game, factory).make()->choose(turns);
  for (const Turn& turn : turns) {
    if (turn.move == kNoMove) throw InputError("{} {}", entrant.spec.label, turn.fault);
  }
  return turns;
}

/// What `answer` says of the legal move `pit`.
Json entry_of(const Json& answer, int pit) {
  const Json& moves = answer["moves"];
  return *std::find_if(moves.begin(), moves.end(),
                       [&](const Json& move) { return move["pit"] == pit + 1; });
}

/// What `solve` and `prove` take to set up the solver.
struct SolverChoice {
  std::optional<std::string> table;
  GuideChoice guide;

  GrowingSolver make(const Game& game, SolverResources resources, int hardest) const {
    choose_game(exactly(game), guide.declared_games(), warn);
    if (table) resources.table_stones = parse_named("table", *table, 0, kMaxStones);
    resources.guide = guide.source();
    return {game.rules, resources, hardest};
  }
};

std::string solve(const Game& game, const Given<int64_t, 2>& rows,
                  const std::optional<Entrant>& entrant, bool best_only, const SolverChoice& choice,
                  const Limits& limits) {
  if (entrant && best_only)
    throw InputError("best_only would leave out the value of the policy's move");
  const std::vector<Position> positions = positions_in(game.rules, rows);
  int hardest = 0;
  for (const Position position : positions) hardest = std::max(hardest, position.stones_in_play());
  Json answers = Json::array();
  limits.run([&](const SolverResources& resources) {
    const std::vector<Turn> turns =
        entrant ? moves_of(*entrant, game, positions, resources) : std::vector<Turn>();
    auto turn = turns.begin();
    GrowingSolver solver = choice.make(game, resources, hardest);
    warn_if_out_of_reach(game.rules, hardest, warn);
    for (const Position position : positions) {
      const ProofRequest request = {.position = position, .best_only = best_only};
      Json answer =
          proof_json(game, request, prove(request, solver, *resources.pool, ignore_notice));
      if (entrant && !position.is_over()) answer["played"] = entry_of(answer, turn++->move);
      answers.push_back(answer);
    }
  });
  return json_line(answers);
}

std::string proof_for(const Game& game, const Given<int64_t, 2>& row, const std::string& margin,
                      const Path& state, const std::string& time, const SolverChoice& choice,
                      const Limits& limits) {
  const ProofRequest request = {positions_in(game.rules, row).at(0),
                                in_context("at_least", [&] { return parse_margin(margin); }), false,
                                state};
  const double seconds = in_context("time", [&] { return parse_time_limit(time); });
  Proof proof;
  limits.run([&](const SolverResources& resources) {
    GrowingSolver solver = choice.make(game, resources, request.position.stones_in_play());
    const auto work = [&] { return prove(request, solver, *resources.pool, ignore_notice); };
    proof = kept_within(Deadline(seconds), work);
  });
  return json_line(proof_json(game, request, proof));
}

}  // namespace

void bind_measures(nb::module_& module) {
  module.def("blunders", &blunders);
  module.def("match", &match);
  module.def("certify", &certificate_for);
  nb::class_<GuideChoice>(module, "Guide")
      .def(nb::init<>())
      .def_static("named",
                  [](const std::string& name) {
                    return in_context("guide", [&] { return GuideChoice(name); });
                  })
      .def_static("of", [](const Entrant& agent) {
        return in_context("guide", [&] { return GuideChoice(agent.spec, agent.declared_games()); });
      });
  nb::class_<SolverChoice>(module, "SolverChoice")
      .def(nb::init<std::optional<std::string>, GuideChoice>(), nb::arg("table").none(),
           nb::arg("guide"));
  module.def("game_for", [](const std::vector<Entrant>& entrants, const GuideChoice& guide) {
    std::vector<DeclaredGame> declared;
    for (const Entrant& entrant : entrants)
      std::ranges::copy(entrant.declared_games(), std::back_inserter(declared));
    std::ranges::copy(guide.declared_games(), std::back_inserter(declared));
    return choose_game({}, declared, ignore_notice);
  });
  module.def("solve", &solve);
  module.def("prove", &proof_for);
}

}  // namespace kalaha::python
