// Certificates: the worst result that any opponent can force on an agent.
#pragma once

#include <optional>
#include <vector>

#include "agents/exact/growing_solver.h"
#include "agents/naming/agent_spec.h"
#include "env/files/game_record.h"
#include "evaluation/truth/suite_score.h"

namespace kalaha {

struct CertifySettings {
  int seat = 0;
  uint64_t memory = kDefaultMemoryBudget;
  int64_t decisions = 0;       ///< 0 for no limit. Unlike a deadline, it always ends at one place.
  size_t failures_wanted = 0;  ///< Goes on after the first loss until so many lines are not won.
  Notify progress = ignore_notice;
};

struct Certificate {
  std::optional<int> worst;  ///< 1, 0 or -1 for the agent; nothing if the walk ended early.
  std::string exhausted;     ///< Which budget ran out: "memory", "decisions", or empty.
  int64_t positions = 0;     ///< Distinct positions reached whose line was still open.
  int64_t decisions = 0;     ///< Those in which the agent was asked for its move.
  int64_t asked_again = 0;   ///< Questions that a user's program answered a second time.
  int64_t open = 0;          ///< Those that were still to be followed.
  GameRecord line;           ///< A whole game with the worst result; no moves if that is unknown.
  std::vector<GameRecord> failures;  ///< Lines that were not won, up to where they were decided.

  /// The one that ran out, if a walk ended early with no signal.
  std::string budget() const { return exhausted.empty() ? "time" : exhausted; }
};

/// Follows the player's move against every reply. A line is decided when the stones in play can no
/// longer change its result, or when the player's endgame table covers it. Throws InputError if the
/// player's move is not a function of the position; a user's program is checked for that. After a
/// stop it keeps what was found.
Certificate certify(const Game& game, const Player& player, const CertifySettings& settings,
                    ThreadPool& pool);

/// The same for a named agent. The memory is that of `resources`: the solver of `perfect` takes
/// half of it, and a network's table what it needs.
Certificate certify(const Game& game, const AgentSpec& spec, CertifySettings settings,
                    SolverResources resources);

/// `win`, `draw`, `loss` or `unknown`.
std::string worst_result(const Certificate& certificate);
/// Why it is unknown, such as "time budget ran out with 12 positions still to follow".
std::string describe_shortfall(const Certificate& certificate);

/// For each of `failures`, the last position where the player in `seat` blundered, if it did.
/// After a stop it keeps those that were found.
Suite find_mistakes(const std::vector<GameRecord>& failures, int seat, GrowingSolver& solver,
                    ThreadPool& pool);

}  // namespace kalaha
