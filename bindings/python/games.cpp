// The rules, and the batch environment.
#include "bindings/python/module.h"
#include "env/batch.h"
#include "env/board_picture.h"
#include "support/mapped.h"
#include "support/text/text.h"

namespace kalaha::python {
namespace {

Array<bool> legal_in(const Game& game, const Given<int64_t, 2>& rows) {
  return legal_moves_in(game.rules, positions_in(game.rules, rows));
}

/// The positions that follow, the gains, and who moves next.
auto play_in(const Game& game, const Given<int64_t, 2>& rows, const Given<int64_t, 1>& actions) {
  const std::vector<Position> positions = positions_in(game.rules, rows);
  if (actions.size() != positions.size())
    throw InputError("{} actions for {} positions", actions.size(), positions.size());
  std::vector<Outcome> outcomes(positions.size());
  for_each_row(positions.size(), [&](size_t row) {
    check_action(game.rules, positions[row], actions(row));
    outcomes[row] = play(game.rules, positions[row], int(actions(row)));
  });
  return std::tuple(
      rows_of(game.rules, mapped(outcomes, &Outcome::after)),
      array_of<int16_t>(outcomes, &Outcome::gain),
      array_of<uint8_t>(outcomes, [](const Outcome& outcome) { return uint8_t(outcome.next); }));
}

void bind_game(nb::module_& module) {
  using Numbers = Given<int64_t, 1>;
  using Text = const std::string&;
  nb::class_<Game>(module, "Game")
      .def("__init__",
           [](Game* game, Text rules, Text pits, Text stones) {
             const Switches switches = in_context("rules", [&] { return parse_switches(rules); });
             new (game) Game{Rules(switches, parse_named("pits", pits, 1, kMaxPits)),
                             parse_named("stones", stones, 1, kMaxStonesPerPit)};
           })
      .def("fields",
           [](const Game& game) {
             return std::tuple(to_string(game.rules.switches()), game.rules.pits(), game.stones);
           })
      .def("start", [](const Game& game) { return array_of(game.rules, start_position(game)); })
      .def("parse",
           [](const Game& game, Text text) {
             return array_of(game.rules, parse_position(game.rules, plain_text(text)));
           })
      .def("check",
           [](const Game& game, const Numbers& numbers) {
             return array_of(game.rules, position_of(game.rules, span_of(numbers)));
           })
      .def("draw",
           [](const Game& game, const Numbers& numbers, Text near, Text far) {
             return draw_board(game.rules, position_of(game.rules, span_of(numbers)), near, far);
           })
      .def("legal", &legal_in)
      .def("play", &play_in);
}

struct VectorEnv {
  BatchEnvironment games;
  Random random;

  size_t size() const { return size_t(games.size()); }
  const Rules& rules() const { return games.game().rules; }

  template <class Action>
  std::pair<Array<int16_t>, Array<uint8_t>> step(const Given<Action, 1>& actions) {
    games.check_and_step(span_of(actions));
    std::pair results = {new_array<int16_t>({size()}), new_array<uint8_t>({size()})};
    games.write_results(results.first.data(), reinterpret_cast<Next*>(results.second.data()));
    return results;
  }

  void set_positions(const Given<int64_t, 2>& rows) {
    const std::vector<Position> positions = positions_in(rules(), rows, Finished::kRefused);
    if (positions.size() != size())
      throw InputError("{} positions for {} games", positions.size(), size());
    for (int i = 0; i < games.size(); ++i) games.set_position(i, positions[i]);
  }
};

void bind_vector_env(nb::module_& module) {
  nb::class_<VectorEnv>(module, "VectorEnv")
      .def("__init__",
           [](VectorEnv* env, const Game& game, const std::string& size, const std::string& seed) {
             new (env) VectorEnv{{game, parse_named("size", size, 1, kMostGames)},
                                 Random(parse_seed(seed))};
           })
      .def("__len__", &VectorEnv::size)
      .def_prop_rw(
          "random", [](const VectorEnv& env) { return std::bit_cast<uint64_t>(env.random); },
          [](VectorEnv& env, uint64_t state) { env.random = std::bit_cast<Random>(state); })
      .def("step", &VectorEnv::step<int64_t>)
      .def("step_bytes", &VectorEnv::step<uint8_t>)
      .def("set_positions", &VectorEnv::set_positions)
      .def("positions",
           [](const VectorEnv& env) {
             auto rows = new_array<uint8_t>({env.size(), size_t(places_of(env.rules()))});
             env.games.write_positions(rows.data());
             return rows;
           })
      .def("legal",
           [](const VectorEnv& env) {
             auto rows = new_array<bool>({env.size(), size_t(env.rules().pits())});
             env.games.write_legal(rows.data());
             return rows;
           })
      .def("margins",
           [](const VectorEnv& env) {
             auto margins = new_array<int16_t>({env.size()});
             for (int i = 0; i < env.games.size(); ++i)
               margins.data()[i] = static_cast<int16_t>(env.games.margin(i));
             return margins;
           })
      .def("random_actions", [](VectorEnv& env) {
        auto actions = new_array<uint8_t>({env.size()});
        env.games.choose_random_moves(env.random, {actions.data(), env.size()});
        return actions;
      });
}

}  // namespace

void bind_games(nb::module_& module) {
  module.attr("TURN") = int(Next::kTurn);
  module.attr("AGAIN") = int(Next::kAgain);
  module.attr("OVER") = int(Next::kOver);
  bind_game(module);
  bind_vector_env(module);
}

}  // namespace kalaha::python
