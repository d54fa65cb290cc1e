// What tests of several folders share.
#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <string>
#include <vector>

#include "agents/agent.h"
#include "evaluation/truth/suite_score.h"
#include "models/model.h"
#include "models/network.h"
#include "support/error.h"
#include "support/system/files.h"
#include "tests/labels.h"
#include "training/run_state.h"

namespace kalaha {

/// A new folder, deleted afterwards.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  const Path& path() const { return path_; }
  Path operator/(const std::string& name) const { return path_ / name; }
  Path write(const std::string& name, const std::string& content) const;
  /// An executable shell script.
  Path script(const std::string& name, const std::string& body) const;

 private:
  Path path_;
};

Path source_file(const std::string& name);
std::string contents(const Path& path);
/// The tab-separated cells of a file in tests/data, without its comments.
std::vector<std::vector<std::string>> data_rows(const std::string& name);

Game game_of(const std::string& rules, int pits = 6, int stones = 4);
std::vector<Switches> all_switches();
Position at(const std::string& text);
/// Unfinished positions from seeded random games.
std::vector<Position> random_positions(const Game& game, int count);
/// Every tenth position of the suite that ships.
Suite tenth_of_reference(const Game& game);
/// Plain minimax with no pruning, on the stores themselves: the final margin if `depth` suffices.
int exhaustive_margin(const Rules& rules, Position position, int depth = 1000);
/// With weights large enough that every layer matters.
Model noisy_model(const Game& game, const NetworkShape& shape = {});
std::shared_ptr<const Network> shipped_guide(const Rules& rules);
/// A new run of a gated network.
RunState untrained_state(const Config& config);
Player player_named(const std::string& name, const Game& game = {});

/// Runs `action` once with each instruction set that the vector code has for this processor.
void on_each_instruction_set(const std::function<void()>& action);

testing::AssertionResult contains(const std::string& text, const std::string& part);
/// Whether `action` throws an InputError whose message has each of `parts`.
testing::AssertionResult refuses(const std::function<void()>& action,
                                 const std::vector<std::string>& parts);

}  // namespace kalaha
