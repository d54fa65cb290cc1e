#include "tests/fuzz/readers.h"

#include <cmath>

#include "agents/baselines/external.h"
#include "env/notation.h"
#include "evaluation/config/tournament_plan.h"
#include "evaluation/matches/openings.h"
#include "evaluation/truth/suite_score.h"
#include "experiments/sweeps/stored_plan.h"
#include "support/text/text.h"
#include "tests/fuzz/harness.h"

namespace kalaha {
namespace {

void check_position(const Rules& rules, Position position) {
  require(parse_position(rules, to_string(rules, position)) == position, "a position reads back");
  for (const int pit : legal_moves(position)) {
    require(play(rules, position, pit).after.total_stones() == position.total_stones(),
            "stones are conserved");
  }
}

bool read_config(const std::string& bytes) {
  const auto check = [](const Config& config) {
    require(to_yaml(parse_config(to_yaml(config), "again")) == to_yaml(config),
            "a config reads back");
  };
  const bool as_file = read_and_check([&] { return parse_config(bytes, "fuzz"); }, check);
  return read_and_check([&] { return parse_config("", "", {bytes.substr(0, 200)}); }, check) ||
         as_file;
}

/// Calls `read` with the file and the rules that it names.
template <class Read>
auto read_rows(const std::string& bytes, Read read) {
  const DataFile file = parse_data_file(bytes, "fuzz");
  const Game game = file.game.value_or(Game());
  return std::pair(game, read(game.rules, file));
}

bool read_positions(const std::string& bytes) {
  const auto check = [](const std::pair<Game, std::vector<GameRecord>>& read) {
    for (const GameRecord& record : read.second) check_position(read.first.rules, record.start);
    parse_games(read.first.rules, parse_data_file(format_games(read.first, read.second), "again"));
  };
  const bool as_openings = read_and_check([&] { return read_rows(bytes, openings_in); }, check);
  return read_and_check([&] { return read_rows(bytes.substr(0, 2000), parse_games); }, check) ||
         as_openings;
}

bool read_suite(const std::string& bytes) {
  return read_and_check(
      [&] { return read_rows(bytes, parse_suite); },
      [](const std::pair<Game, Suite>& read) {
        for (const SolvedPosition& solved : read.second)
          check_position(read.first.rules, solved.position);
        const std::string text = format_suite(read.first, read.second, "");
        require(format_suite(read.first, read_rows(text, parse_suite).second, "") == text,
                "a suite reads back");
      });
}

bool read_model(const std::string& bytes) {
  const auto check = [](const Model& model) {
    require(parse_model(serialize(model)).weights == model.weights, "a model reads back");
    if (!model.shape.is_gated()) return;
    const Position start = start_position(model.game);
    Prediction prediction = {};
    float_network(model)->evaluate({&start, 1}, {&prediction, 1});
    integer_network(model)->evaluate({&start, 1}, {&prediction, 1});
    require(std::isfinite(prediction.value), "a model's value is finite");
  };
  const bool as_it_is = read_and_check([&] { return parse_model(bytes); }, check);
  return read_and_check([&] { return parse_model(resealed(bytes, {"kalaha-model", 3})); }, check) ||
         as_it_is;
}

/// A tournament file names agents, so their parser is in here too. No name leaves the current
/// folder.
bool read_tournament(const std::string& bytes) {
  std::string text = bytes;
  std::erase_if(text, [](char c) { return c == '/' || c == '\\'; });
  const auto check = [](const TournamentPlan& plan) {
    for (const AgentSpec& spec : parse_agents(plan.agents))
      require(spec.budget.work >= 0 && spec.budget.seconds >= 0, "a budget is not negative");
  };
  return read_and_check([&] { return parse_tournament(text, "fuzz"); }, check);
}

bool read_sweep(const std::string& bytes) {
  const auto check = [](const SweepPlan& plan) {
    require(plan.runs() >= 1 && plan.runs() <= kMostSweepRuns,
            "a sweep's size is within the limit");
    for (const SweepRow& row : plan.rows)
      require(printable(row.name) == row.name, "a name is safe to show");
  };
  const auto plan = [&] {
    return plan_sweep(parse_sweep_file(bytes, "fuzz"),
                      [](const std::string& /*name*/) { return ""; });
  };
  return read_and_check(plan, check) || read_and_check([&] { return stored_plan(bytes); }, check);
}

/// The first byte says in what pieces the pipe gives the rest.
bool read_answers(const std::string& bytes) {
  if (bytes.empty()) return false;
  const size_t piece = 1 + static_cast<uint8_t>(bytes[0]) % 16 * 13;
  size_t sent = 1;
  LineReader lines([&] {
    return bytes.substr(std::min(std::exchange(sent, sent + piece), bytes.size()), piece);
  });
  const Position position = parse_position({}, "1,0,3,4,0,6,9,1,1,1,1,1,1,9");
  int legal = 0;
  for (int question = 0; question < 4; ++question) {
    try {
      require(legal_moves(position).contains(read_move({}, position, lines)), "a move is legal");
      ++legal;
    } catch (const RunError& fault) {
      require(printable(fault.what()) == fault.what(), "a fault is safe to show");
    }
    lines.holds_more();
  }
  return legal == 4;
}

}  // namespace

std::vector<FuzzedReader> fuzzed_readers() {
  const Game small = {Rules({}, 1), 1};
  const Model other_type = {.game = small,
                            .shape = {.type = "conv", .keys = {{"kernel", 3}}},
                            .weights = std::vector(7, 0.5F),
                            .tensors = {{"a.weight", {1, 2, 3}, 0}, {"b", {}, 6}}};
  std::vector<FuzzedReader> readers = {
      {"config",
       read_config,
       {to_yaml(default_config()), "evaluation.opponents=[a, 'b']",
        "base: &b {pits: 4}\ngame: {<<: *b, rules: capture=none,leftovers=owner}\nstop: {time: "
        "1h30m, games: 1e6}\n"
        "evaluation:\n  suite: \"a b\"\n  opponents:\n    - greedy # a note\n"}},
      {"position",
       read_positions,
       {"4,4,4,4,4,4,0,4,4,4,4,4,4,0\r\n",
        "\xef\xbb\xbf# game: rules=kalah pits=2 stones=2\nposition\n2;2;0;2;2;0\n",
        "position,game\n\"2,2,0,2,2,0\",\"rules=kalah pits=2 stones=2\"\n",
        "# format: kalaha-games "
        "1\n4,4,4,4,4,4,0,4,4,4,4,4,4,0\t3,6,1\t1\tfirst-forfeits\ta\tb\tlate\n"}},
      {"suite",
       read_suite,
       {"# game: rules=kalaha pits=2 stones=2\n# format: kalaha-suite "
        "1\nposition;a;b\n\"0,3,1,1,1,2\";x;-2\n",
        "0,0,1,2,2,1,15,1,0,11,1,0,1,13\tx\tx\t-2\t-4\t2\t2\n"}},
      {"model",
       read_model,
       {serialize(initial_model(small, {16, 0}, Random(1))),
        serialize(initial_model(small, {16, 1, ValueKind::kOutcome}, Random(1))),
        serialize(other_type)}},
      {"tournament",
       read_tournament,
       {"agents: [minimax:3,name=x, \"greedy\", pretrained:8,search=puct,c_puct=2, "
        "mcts:time=10ms]\ngames: 20\n",
        "agents:\n  - pretrained:without=guess+flat,table=4\n  - random\nformat: "
        "gauntlet\nopenings: random:3\ngame: {pits: 4}\n"}},
      {"sweep",
       read_sweep,
       {"configs: [a, b]\nseeds: 2\nset: {stop: {games: 1e3}}\nvary:\n  selfplay.without: [[flat, "
        "proofs], []]\n",
        "cases:\n- {}\n- {learner.reuse: 2}\nvary:\n  game.rules: kalah, "
        "capture=none,leftovers=owner\njobs: 2\n",
        R"({"format_version":2,"seeds":2,"rows":[{"name":"a","folder":"a","config":"a.yaml",)"
        R"("settings":[["seed","1"]],"yaml":"seed: 3","contents":{"a=b":7}}]})"}},
      {"bot",
       read_answers,
       {"01\n3\r\n 4 \n6\n1\n3\n4\n",
        "1\xef\xbb\xbf"
        "1\r3\r4\r6\r1\r3\r4"}},
  };
  std::ranges::move(fuzzed_stores(), std::back_inserter(readers));
  return readers;
}

}  // namespace kalaha
