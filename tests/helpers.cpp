#include "tests/helpers.h"

#include <unistd.h>

#include <cstdlib>

#include "agents/naming/player_factory.h"
#include "env/notation.h"
#include "evaluation/truth/reference_suite.h"
#include "support/system/instruction_set.h"
#include "support/text/text.h"

namespace kalaha {

Scratch::Scratch() {
  std::string pattern = (std::filesystem::temp_directory_path() / "kalaha-test-XXXXXX").string();
  if (mkdtemp(pattern.data()) == nullptr) throw RunError("cannot make {}", pattern);
  path_ = pattern;
  setenv("KALAHA_CACHE", (path_ / "cache").c_str(), 1);
}

Scratch::~Scratch() {
  std::error_code ignored;
  remove_all(path_, ignored);
}

Path Scratch::write(const std::string& name, const std::string& content) const {
  write_atomically(path_ / name, {content});
  return path_ / name;
}

Path Scratch::script(const std::string& name, const std::string& body) const {
  permissions(write(name, "#!/bin/sh\n" + body + "\n"), std::filesystem::perms::owner_all);
  return path_ / name;
}

Path source_file(const std::string& name) { return Path(KALAHA_SOURCE_DIR) / name; }

std::string contents(const Path& path) { return read_file(path, UINT32_MAX); }

std::vector<std::vector<std::string>> data_rows(const std::string& name) {
  const std::string text = contents(source_file("tests/data/" + name));
  std::vector<std::vector<std::string>> rows;
  for (const std::string_view line : words(text, "\n")) {
    const std::vector<std::string_view> cells = split(line, "\t");
    if (!line.starts_with('#')) rows.emplace_back(cells.begin(), cells.end());
  }
  EXPECT_FALSE(rows.empty());
  return rows;
}

Game game_of(const std::string& rules, int pits, int stones) {
  return {Rules(parse_switches(rules), pits), stones};
}

std::vector<Switches> all_switches() {
  std::vector<Switches> all;
  for (const Capture capture :
       {Capture::kOpposite, Capture::kBoth, Capture::kAlways, Capture::kNone}) {
    for (const Relay relay : {Relay::kNone, Relay::kOwn, Relay::kAny}) {
      all.push_back({capture, Leftovers::kEmptySide, relay});
      all.push_back({capture, Leftovers::kOwner, relay});
    }
  }
  return all;
}

Position at(const std::string& text) {
  return parse_position(Rules({}, static_cast<int>(split_fields(text).size()) / 2 - 1), text);
}

std::vector<Position> random_positions(const Game& game, int count) {
  Random random(7);
  std::vector<Position> positions;
  for (Position position; std::ssize(positions) < count;) {
    if (position.is_over()) position = start_position(game);
    positions.push_back(position);
    position = play(game.rules, position, legal_moves(position).pick(random)).after;
  }
  return positions;
}

Suite tenth_of_reference(const Game& game) {
  const Suite whole = shipped_suite(game);
  Suite tenth;
  for (size_t i = 0; i < whole.size(); i += 10) tenth.push_back(whole[i]);
  return tenth;
}

int exhaustive_margin(const Rules& rules, Position position, int depth) {
  if (depth == 0 || position.is_over()) return position.store_lead();
  int best = -1000;
  for (const int pit : legal_moves(position)) {
    const Outcome outcome = play(rules, position, pit);
    const int margin = exhaustive_margin(rules, outcome.after, depth - 1);
    best = std::max(best, outcome.next == Next::kTurn ? -margin : margin);
  }
  return best;
}

Model noisy_model(const Game& game, const NetworkShape& shape) {
  Model model = initial_model(game, shape, Random(3));
  Random random(4);
  for (float& weight : model.weights) weight += 0.04F * random.normal();
  return model;
}

std::shared_ptr<const Network> shipped_guide(const Rules& rules) {
  return integer_network(*shipped_model(rules, ModelSize::kSmall));
}

RunState untrained_state(const Config& config) {
  return initial_state(config, untrained_gated_model(config));
}

Player player_named(const std::string& name, const Game& game) {
  ThreadPool pool(1);
  return PlayerFactory(game, {&pool, uint64_t{64} << 20, {}, {}}).prepare(parse_agent(name));
}

void on_each_instruction_set(const std::function<void()>& action) {
#ifdef KALAHA_BEST_INSTRUCTION_SET_ONLY
  return action();
#endif
  const std::string usual = instruction_set().name;
  for (const std::string& name : usable_instruction_sets()) {
    SCOPED_TRACE(name);
    hold_to_instruction_set(name);
    action();
  }
  hold_to_instruction_set(usual);
}

testing::AssertionResult contains(const std::string& text, const std::string& part) {
  if (text.find(part) != std::string::npos) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "'" << part << "' is not in: " << text;
}

testing::AssertionResult refuses(const std::function<void()>& action,
                                 const std::vector<std::string>& parts) {
  try {
    action();
  } catch (const InputError& error) {
    for (const std::string& part : parts) {
      if (!contains(error.what(), part)) return contains(error.what(), part);
    }
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << "it was accepted";
}

}  // namespace kalaha
