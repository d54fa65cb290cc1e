#include "cli/commands/shared/match_request.h"

#include "cli/console.h"
#include "support/text/numbers.h"

namespace kalaha {
namespace {

/// Matches take turns, but the file has them one after the other. Until then they wait on the disk.
class SavedGames {
 public:
  SavedGames(const Game& game, const Path& path) : game_(game), path_(path), spool_(path) {}

  void add(size_t pairing, std::span<const GamePair> pairs) {
    std::string rows;
    for (const GamePair& pair : pairs) {
      for (const GameRecord& record : pair.games) rows += games_row(game_.rules, record);
    }
    try {
      if (!failure_) pieces_.emplace(pairing, spool_.add(rows));
    } catch (const RunError& error) {
      failure_ = std::current_exception();
      warn(fmt::format("{}; the games go on, unsaved", error.what()));
    }
    games_ += 2 * std::ssize(pairs);
  }

  void write() const {
    if (failure_) std::rethrow_exception(failure_);
    if (games_ == 0) return;
    NewFile file(path_);
    file.add(games_header(game_));
    for (const auto& [pairing, piece] : pieces_) file.add(spool_.read(piece));
    file.finish();
    note(fmt::format("Saved {} games to {}", with_commas(games_), show(path_)));
  }

 private:
  Game game_;
  Path path_;
  Spool spool_;
  std::multimap<size_t, Spool::Piece> pieces_;
  int64_t games_ = 0;
  std::exception_ptr failure_;
};

}  // namespace

std::vector<Match> run_matches(Invocation& call, const Game& game,
                               const std::vector<Player>& players,
                               const std::vector<Pairing>& pairings, const MatchRequest& request) {
  MatchSettings settings = {pairs_for(request.games, warn), call.seed(), request.sprt,
                            show_progress};
  std::optional<SavedGames> saved;
  if (!request.save.empty())
    settings.keep = std::bind_front(&SavedGames::add, &saved.emplace(game, request.save));
  show_progress("choosing the openings");
  std::vector<Match> matches = call.keep([&] {
    return hold_matches(game, players, pairings, request.openings, settings, call.pool(), warn);
  });
  if (saved) call.save([&] { saved->write(); });

  if (call.was_stopped()) {
    int64_t games = 0;
    for (const Match& match : matches) games += match.tally().games();
    note(fmt::format(
        "Stopped early: the results are of the {} games in finished pairs, from {} of {} matches.",
        with_commas(games), matches.size(), pairings.size()));
  }
  return matches;
}

}  // namespace kalaha
