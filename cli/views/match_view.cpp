// The results of matches, as `eval`, `tournament` and `train` show them.
#include "cli/views/views.h"
#include "support/text/numbers.h"

namespace kalaha {

std::string percent(double share) { return fmt::format("{:.1f}%", 100 * share); }

std::string percent(Interval interval) {
  return fmt::format("{} to {}", percent(interval.low), percent(interval.high));
}

std::string elo_text(const Rating& rating) {
  if (!rating.low && !rating.high) return "?";
  if (!rating.high) return fmt::format(">{:+}", std::lround(*rating.low));
  if (!rating.low) return fmt::format("<{:+}", std::lround(*rating.high));
  return fmt::format("{:+}", std::lround(rating.elo));
}

std::string interval_text(const Rating& rating) {
  return fmt::format("{:+} to {:+}", std::lround(rating.low.value_or(0)),
                     std::lround(rating.high.value_or(0)));
}

void print_matches(const std::vector<Player>& players, const std::vector<Match>& matches) {
  std::vector<std::vector<std::string>> rows = {
      {"opponent", "games", "wins", "draws", "losses", "score", "Elo", "95% interval"}};
  const bool forfeits = std::ranges::any_of(matches, &Match::forfeits);
  if (forfeits) rows[0].insert(rows[0].begin() + 5, "by forfeit");
  for (const Match& match : matches) {
    const Tally tally = match.tally();
    const Rating rating = rate(match.results);
    const std::string& winner = players[match.pairing.side(tally.wins > 0 ? 0 : 1)].name;
    rows.push_back({players[match.pairing.opponent].name, with_commas(tally.games()),
                    with_commas(tally.wins), with_commas(tally.draws), with_commas(tally.losses),
                    percent(match.results.score()), elo_text(rating),
                    match.results.is_sweep() ? fmt::format("a bound: {} won every game", winner)
                                             : interval_text(rating)});
    if (!forfeits) continue;
    rows.back().insert(
        rows.back().begin() + 5,
        fmt::format("{} won, {} lost", match.conduct[1].forfeits(), match.conduct[0].forfeits()));
  }
  if (!matches.empty()) print_table(rows, forfeits ? "lrrrrrrrl" : "lrrrrrrl");
}

}  // namespace kalaha
