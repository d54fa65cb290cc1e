// Agents, alone and as the opponent in an environment.
#include "agents/sparring.h"
#include "bindings/python/caller.h"
#include "bindings/python/entrant.h"
#include "bindings/python/network.h"
#include "evaluation/matches/openings.h"
#include "evaluation/result_json.h"
#include "support/mapped.h"
#include "support/system/machine.h"
#include "support/text/text.h"

namespace kalaha::python {
namespace {

struct ReadyAgent {
  Game game;
  std::unique_ptr<Agent> agent;
  Random random;

  Array<int64_t> choose(const Given<int64_t, 2>& rows) {
    std::vector<Turn> turns;
    for (const Position position : positions_in(game.rules, rows, Finished::kRefused))
      turns.push_back({position, &random});
    run_here([&] { agent->choose(turns); });
    return array_of<int64_t>(turns, [](const Turn& turn) {
      if (turn.move == kNoMove) throw RunError("the agent {}", turn.fault);
      return turn.move;
    });
  }

  /// The actions, policies, values and visits.
  auto search(const Given<int64_t, 2>& rows) {
    const std::vector<Position> positions = positions_in(game.rules, rows, Finished::kRefused);
    std::vector<SearchResult> results;
    run_here([&] { results = agent->search_results(positions); });
    const auto policy = [](const SearchResult& result, int pit) { return result.policy[pit]; };
    const auto visits = [](const SearchResult& result, int pit) { return result.visits[pit]; };
    return std::tuple(array_of<int64_t>(results, &SearchResult::move),
                      array_by_pit<float>(game.rules, results, policy),
                      array_of<float>(results, &SearchResult::value),
                      array_by_pit<int64_t>(game.rules, results, visits));
  }

  std::string analyze(const Given<int64_t, 1>& numbers) {
    const Position position = position_of(game.rules, span_of(numbers));
    Analysis analysis = final_analysis(position);
    if (!position.is_over()) run_here([&] { analysis = agent->analyze(position, random); });
    return json_line(analysis_json(game, position, analysis, Detail::kSearch));
  }
};

ReadyAgent make_ready(const Entrant& entrant, const std::optional<Game>& game, uint64_t seed,
                      const Limits& limits) {
  ReadyAgent ready = {{}, nullptr, Random(seed)};
  limits.run([&](const SolverResources& resources) {
    ready.game = game_for(game, {entrant});
    PlayerFactory factory(ready.game, resources, Purpose::kPlaying);
    ready.agent = entrant.prepare(ready.game, factory).make();
  });
  return ready;
}

void bind_entrant(nb::module_& module) {
  nb::class_<Entrant>(module, "Entrant")
      .def_static(
          "unpack",
          [](const nb::bytes& text, const std::optional<nb::bytes>& model, const std::string& label,
             const std::optional<Path>& folder) {
            return Entrant{
                unpack({string_of(text), model ? std::optional(string_of(*model)) : std::nullopt,
                        label, folder.value_or(Path())}),
                {}};
          },
          nb::arg("text"), nb::arg("model") = nb::none(), nb::arg("label") = "",
          nb::arg("folder") = nb::none())
      .def_static("network",
                  [](const std::string& name, nb::handle function, const std::string& keys,
                     const Game& game, const std::string& value, bool has_doubt) {
                    return Entrant{
                        callback_agent(callback_network(function, game.rules,
                                                        parse_value_kind(value), has_doubt),
                                       name, keys),
                        {}};
                  })
      .def_static("policy",
                  [](const std::string& name, nb::handle function) {
                    Entrant entrant = {{}, function};
                    entrant.spec.label = printable(name);
                    return entrant;
                  })
      .def("of_game",
           [](const Entrant& entrant, const Game& game, bool insists, const std::string& seed,
              const std::vector<int>& trained_stones) {
             const std::string name = entrant.policy ? "the policy " + quote(entrant.spec.label)
                                                     : "the agent " + entrant.spec.label;
             return Entrant{entrant.spec, entrant.policy, DeclaredGame{name, game, trained_stones},
                            insists, parse_seed(seed)};
           })
      .def("pack",
           [](const Entrant& entrant) {
             const auto [text, model, label, folder] = pack(entrant.spec);
             return std::tuple(python_bytes(text),
                               model ? std::optional(python_bytes(*model)) : std::nullopt, label,
                               folder.empty() ? std::nullopt : std::optional(folder));
           })
      .def("label", [](const Entrant& entrant) { return entrant.spec.label; });

  nb::class_<Limits>(module, "Limits")
      .def("__init__", [](Limits* limits, const std::string& threads,
                          const std::optional<std::string>& memory) {
        const int count = in_context("threads", [&] { return parse_threads(threads); });
        new (limits)
            Limits{count > 0 ? count : available_threads(),
                   memory ? in_context("memory", [&] { return parse_memory_budget(*memory); })
                          : default_memory_budget()};
      });
}

/// The learners' positions, and each game's gain, lead, seat, and whether it is over, forfeited
/// or cut off.
auto state_of(const Sparring& sparring) {
  using Bout = Sparring::Bout;
  const std::vector<Bout>& bouts = sparring.bouts();
  return std::tuple(rows_of(sparring.game().rules, mapped(bouts, &Bout::position)),
                    array_of<int64_t>(bouts, &Bout::gain), array_of<int64_t>(bouts, &Bout::lead),
                    array_of<int64_t>(bouts, &Bout::seat), array_of<bool>(bouts, &Bout::is_over),
                    array_of<bool>(bouts, &Bout::forfeited),
                    array_of<bool>(bouts, &Bout::is_cut_off));
}

void bind_sparring(nb::module_& module) {
  using Text = const std::string&;
  nb::class_<Sparring>(module, "Sparring")
      .def("__init__",
           [](Sparring* sparring, const Entrant& opponent, const std::optional<Game>& game,
              Text size, Text seat, Text opening, Text most_steps, const Limits& limits) {
             const int games = parse_named("num_envs", size, 1, kMostGames);
             const int choice = in_context(
                 "seat", [&] { return int(parse_choice(seat, {"first", "second", "random"})); });
             const SparringSettings settings = {
                 choice < 2 ? std::optional(choice) : std::nullopt,
                 parse_named("opening", opening, 0, kMaxOpeningMoves),
                 most_steps.empty() ? 0
                                    : parse_named("max_episode_steps", most_steps, 1, INT32_MAX)};
             ReadyAgent ready = make_ready(opponent, game, 0, limits);
             new (sparring) Sparring(ready.game, games, std::move(ready.agent), settings);
           })
      .def("game", &Sparring::game, nb::rv_policy::copy)
      .def("save",
           [](const Sparring& sparring) { return python_bytes(bytes_of(sparring.bouts())); })
      .def("restore",
           [](Sparring& sparring, const nb::bytes& saved) {
             sparring.restore(items_of<Sparring::Bout>(string_of(saved)));
           })
      .def(
          "seed",
          [](Sparring& sparring, const Given<int64_t, 1>& places, const Given<uint64_t, 1>& seeds) {
            for (size_t i = 0; i < std::min(places.size(), seeds.size()); ++i)
              sparring.seed(places(i), seeds(i));
          })
      .def("restart",
           [](Sparring& sparring, const Given<int64_t, 1>& places) {
             run_here([&] { sparring.restart(span_of(places)); });
             return state_of(sparring);
           })
      .def("step", [](Sparring& sparring, const Given<int64_t, 1>& actions) {
        // A copy, as another thread may change the array once the GIL is released.
        const std::vector<int64_t> pits(actions.data(), actions.data() + actions.size());
        run_here([&] { sparring.step(pits); });
        return state_of(sparring);
      });
}

}  // namespace

void bind_agents(nb::module_& module) {
  bind_entrant(module);
  nb::class_<ReadyAgent>(module, "Agent")
      .def("__init__",
           [](ReadyAgent* agent, const Entrant& entrant, const std::optional<Game>& game,
              const std::string& seed, const Limits& limits) {
             new (agent) ReadyAgent(make_ready(entrant, game, parse_seed(seed), limits));
           })
      .def("game", [](const ReadyAgent& agent) { return agent.game; })
      .def_prop_rw(
          "random", [](const ReadyAgent& agent) { return std::bit_cast<uint64_t>(agent.random); },
          [](ReadyAgent& agent, uint64_t state) { agent.random = std::bit_cast<Random>(state); })
      .def("choose", &ReadyAgent::choose)
      .def("search", &ReadyAgent::search)
      .def("analyze", &ReadyAgent::analyze);
  bind_sparring(module);
}

}  // namespace kalaha::python
