// How the commands show their results, one file for each kind.
#pragma once

#include "agents/agent.h"
#include "agents/search/search_tree.h"
#include "cli/commands/shared/game_source.h"
#include "cli/console.h"
#include "cli/invocation.h"
#include "env/files/game_record.h"
#include "evaluation/matches/evidence.h"
#include "evaluation/result_json.h"
#include "evaluation/truth/review.h"
#include "experiments/results/results.h"
#include "support/system/files.h"
#include "training/trainer.h"

namespace kalaha {

inline void print_json(const Json& object) { print_line(json_line(object)); }

// game_view.cpp
/// Such as "pit 3, captures 5 stones".
std::string describe_move(const Rules& rules, Position before, int pit);
/// How the game stands after its last move.
std::string describe_result(const Rules& rules, const GameRecord& record);

// analysis_view.cpp
/// Leaves out the columns that the agent has no view on.
void print_analysis(const Game& game, Position position, const Analysis& analysis);

// tree_view.cpp
struct TreeView {
  Game game;
  std::string agent;
  ValueKind kind;
  std::vector<int> line;  ///< As in an Analysis.
  std::vector<TreeEntry> entries;
};
void write_tree_json(const TreeView& tree, const Path& path);
void write_tree_dot(const TreeView& tree, const Path& path);

// match_view.cpp
std::string percent(double share);
/// `12.0% to 19.5%`.
std::string percent(Interval interval);
/// `+120`, or `>+500` for a bound.
std::string elo_text(const Rating& rating);
/// The interval of a rating that has both ends.
std::string interval_text(const Rating& rating);
/// One row for each opponent of the first player.
void print_matches(const std::vector<Player>& players, const std::vector<Match>& matches);

// standings_view.cpp
/// Both put the best first, and last those whom no finished match links to the anchor.
void print_standings(const std::vector<Player>& players, const std::vector<Match>& matches);
Json ratings_json(const std::vector<Player>& players, const std::vector<Match>& matches);

// review_view.cpp
constexpr double kDefaultReviewSeconds = 20;
/// Declares `--time`, and the solver's options.
void add_review_options(Invocation& call, double& seconds);
/// Empty if a signal came before there was anything to keep.
std::vector<Review> review(Invocation& call, const Rules& rules,
                           std::span<const GameRecord> records, double seconds);
/// Where the game turned, in a sentence.
std::string verdict_on(const GameRecord& record, const Review& moves);
void print_review(Invocation& call, const Rules& rules, const GameRecord& record, double seconds);
/// A line for each game, and the sums for each player.
void print_reviews(Invocation& call, const Rules& rules, std::span<const GameRecord> records,
                   double seconds);

// viewer_page.cpp
std::string viewer_page(const NamedGames& games, std::span<const Review> reviews);

// training_view.cpp
std::string progress_line(const Trainer& trainer, const Metrics& latest);
/// For the user to paste.
std::string resume_command(const Trainer& trainer);
Json summary_json(const Trainer& trainer, bool with_matches);
void print_summary(const Trainer& trainer);

// results_view.cpp
void print_results(const Results& results);

}  // namespace kalaha
