#include "tests/fuzz/readers.h"

#include <cmath>
#include <cstring>
#include <nlohmann/json.hpp>

#include "env/notation.h"
#include "evaluation/openings.h"
#include "evaluation/suite.h"
#include "support/formats/tensor_file.h"
#include "training/config.h"

namespace kalaha {
namespace {

void require(bool holds, const char* property) {
  if (!holds) throw std::logic_error(property);
}

/// Only `read` may refuse; a refusal in `check` is a failure.
template <class Read, class Check>
bool read_and_check(Read read, Check check) {
  decltype(read()) value;
  try {
    value = read();
  } catch (const InputError&) {
    return false;
  }
  check(value);
  return true;
}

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

/// The same file with a checksum that fits, so that mutations reach the code behind that check.
std::string resealed(const std::string& bytes) {
  uint64_t length = 0;
  if (bytes.size() < 8) return bytes;
  std::memcpy(&length, bytes.data(), 8);
  if (length > bytes.size() - 8) return bytes;
  try {
    const std::string_view data = std::string_view(bytes).substr(8 + length);
    const auto header = nlohmann::json::parse(bytes.substr(8, length));
    TensorFile file;
    header.at("__metadata__").get_to(file.metadata);
    for (const auto& item : header.items()) {
      if (item.key() == "__metadata__") continue;
      const auto span = item.value().at("data_offsets");
      if (!span.at(0).is_number_unsigned() || !span.at(1).is_number_unsigned()) return bytes;
      TensorView& tensor = file.tensors[item.key()];
      tensor = {item.value().at("dtype").get<std::string>(),
                {},
                data.substr(span[0], span[1].get<size_t>() - span[0].get<size_t>())};
      for (const auto& size : item.value().at("shape"))
        tensor.shape.push_back(size.is_number_integer() ? size.get<int64_t>() : 0);
    }
    std::string front;
    std::string whole;
    for (const std::string_view part : serialize(file, {"kalaha-model", 1}, front)) whole += part;
    return whole;
  } catch (const std::exception&) {
    return bytes;
  }
}

bool read_model(const std::string& bytes) {
  const auto check = [](const Model& model) {
    const Position start = start_position(model.game);
    Prediction prediction = {};
    float_network(model)->evaluate({&start, 1}, {&prediction, 1});
    integer_network(model)->evaluate({&start, 1}, {&prediction, 1});
    require(std::isfinite(prediction.value), "a model's value is finite");
    require(parse_model(serialize(model)).weights == model.weights, "a model reads back");
  };
  const bool as_it_is = read_and_check([&] { return parse_model(bytes); }, check);
  return read_and_check([&] { return parse_model(resealed(bytes)); }, check) || as_it_is;
}

}  // namespace

std::vector<FuzzedReader> fuzzed_readers() {
  const Game small = {Rules({}, 1), 1};
  return {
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
        serialize(initial_model(small, {16, 1, ValueKind::kOutcome}, Random(1)))}},
  };
}

}  // namespace kalaha
