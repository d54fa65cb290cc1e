// What a tournament is to play, and the YAML file that can say so.
#pragma once

#include <string>
#include <vector>

#include "agents/naming/agent_spec.h"

namespace kalaha {

constexpr size_t kMaxEntrants = 256;

enum class TournamentFormat : uint8_t { kRoundRobin, kGauntlet };

struct TournamentPlan {
  GameOptions game;
  int64_t seed = 0;
  int threads = 0;  ///< 0 for all.
  std::vector<std::string> agents;
  TournamentFormat format = TournamentFormat::kRoundRobin;
  bool all_checkpoints = false;
  int games = 0;
  std::string openings;
  std::string save;  ///< Empty to keep no games.
};

TournamentPlan default_tournament();
/// Throws one InputError with all of the file's mistakes.
TournamentPlan parse_tournament(std::string_view bytes, const std::string& file_name);
/// The table of the file's keys, in Markdown.
std::string tournament_reference();

/// The earlier models of the run at a path, oldest first; none if that is no run.
using ListCheckpoints = std::vector<Path> (*)(const Path& run);

/// The plan's agents, with run folders expanded if it asks for that, and no two labels alike.
std::vector<AgentSpec> entrants_of(const TournamentPlan& plan, ListCheckpoints checkpoints_in);

}  // namespace kalaha
