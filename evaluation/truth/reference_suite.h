// Each game's reference suite: the same positions for everyone, so that figures compare.
#pragma once

#include "agents/exact/solver.h"
#include "evaluation/truth/suite_score.h"

namespace kalaha {

constexpr std::string_view kReferenceName = "reference";

/// Whether a user's name for a suite means the reference. A file of that name comes first.
bool names_reference(const std::string& name, const Path& folder = "");

/// The one that is compiled in for this game; empty if there is none.
Suite shipped_suite(const Game& game);

/// The stones in play of the next one's positions.
Phase seeded_range(const Game& game);
/// Made from a fixed seed, and kept in the cache. It is empty if the game has no position whose
/// moves differ in result.
Suite seeded_suite(const Game& game, const SolverResources& resources);

/// The shipped one, or else the seeded one.
Suite reference_suite(const Game& game, const SolverResources& resources);

/// A suite as a user names it, before the game is settled: the reference, a file, or none.
class SuiteChoice {
 public:
  SuiteChoice() = default;
  explicit SuiteChoice(const std::string& name);

  std::vector<DeclaredGame> declared_games() const { return file_.declared_games(); }
  /// Throws InputError if the game has no reference, or the file does not fit it.
  Suite load(const Game& game, const SolverResources& resources) const;

 private:
  bool is_reference_ = false;
  DataFile file_;
};

}  // namespace kalaha
