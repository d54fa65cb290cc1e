// A tournament's standings and cross table.
#include "cli/views/views.h"
#include "evaluation/matches/ratings.h"
#include "support/mapped.h"
#include "support/text/numbers.h"

namespace kalaha {
namespace {

/// One player's results over all of its matches.
struct Standing : JointRating {
  int player = 0;
  std::array<Tally, 2> by_seat = {};
  double seconds = 0;
  int64_t moves = 0;
  int forfeits = 0;
  std::vector<int> swept = {};
  std::vector<int> swept_by = {};

  Tally total() const { return by_seat[0] + by_seat[1]; }
};

std::optional<double> score_of(const Tally& tally) {
  return tally.games() > 0 ? std::optional(tally.points() / tally.games()) : std::nullopt;
}

std::string score_text(const Tally& tally) {
  const std::optional<double> score = score_of(tally);
  return score ? percent(*score) : "-";
}

std::vector<Standing> standings_of(int players, const std::vector<Match>& matches) {
  std::vector<Standing> standings;
  for (const JointRating& rating : rate_players(players, matches))
    standings.push_back({rating, static_cast<int>(standings.size())});
  for (const Match& match : matches) {
    for (int side = 0; side < 2; ++side) {
      Standing& standing = standings[match.pairing.side(side)];
      for (int seat = 0; seat < 2; ++seat) {
        Tally tally = match.by_seat[seat ^ side];
        if (side == 1) std::swap(tally.wins, tally.losses);
        standing.by_seat[seat] = standing.by_seat[seat] + tally;
      }
      standing.seconds += match.conduct[side].seconds;
      standing.moves += match.conduct[side].moves;
      standing.forfeits += match.conduct[side].forfeits();
      if (!match.results.is_sweep()) continue;
      const bool won = (match.tally().wins > 0) == (side == 0);
      (won ? standing.swept : standing.swept_by).push_back(match.pairing.side(1 - side));
    }
  }
  std::ranges::stable_sort(standings, std::greater(), [](const Standing& standing) {
    return std::pair(standing.rating.has_value(), standing.fit);
  });
  return standings;
}

constexpr std::string_view kIndirect = "open, see below";

std::string certainty_text(const std::vector<Player>& players, const Standing& standing) {
  if (standing.player + 1 == std::ssize(players)) return "the anchor";
  if (!standing.rating) return "no link to the anchor";
  const Rating& rating = *standing.rating;
  if (rating.low && rating.high) return interval_text(rating);
  // A sweep explains the missing end only if it points that way.
  const std::vector<int>& others = rating.high ? standing.swept_by : standing.swept;
  if (others.empty() || (!rating.low && !rating.high)) return std::string(kIndirect);
  return fmt::format(
      "a bound: {} every game against {}", rating.high ? "lost" : "won",
      others.size() == 1 ? players[others[0]].name : fmt::format("{} agents", others.size()));
}

void print_cross_table(const std::vector<Player>& players, const std::vector<Standing>& standings,
                       const std::vector<Match>& matches) {
  std::vector<std::vector<std::string>> rows(players.size() + 1,
                                             std::vector<std::string>(players.size() + 2, "-"));
  std::vector<size_t> rank(players.size());
  rows[0][0] = rows[0][1] = "";
  for (size_t i = 1; i <= standings.size(); ++i) {
    rank[standings[i - 1].player] = i;
    rows[0][i + 1] = rows[i][0] = std::to_string(i);
    rows[i][1] = players[standings[i - 1].player].name;
  }
  const int games = matches[0].tally().games();
  const bool alike = std::ranges::all_of(
      matches, [&](const Match& match) { return match.tally().games() == games; });
  for (const Match& match : matches) {
    const std::string count = alike ? "" : fmt::format(" of {}", match.tally().games());
    rows[rank[match.pairing.agent]][rank[match.pairing.opponent] + 1] =
        percent(match.results.score()) + count;
    rows[rank[match.pairing.opponent]][rank[match.pairing.agent] + 1] =
        percent(1 - match.results.score()) + count;
  }
  print_line(fmt::format("\nThe row's score against the column, {}:",
                         alike ? fmt::format("in {} games", with_commas(games)) : "and the games"));
  print_table(rows, "rl" + std::string(players.size(), 'r'));
}

}  // namespace

void print_standings(const std::vector<Player>& players, const std::vector<Match>& matches) {
  if (matches.empty()) return;
  const std::vector<Standing> standings = standings_of(int(players.size()), matches);
  std::vector<std::vector<std::string>> rows = {{"", "agent", "Elo", "95% interval", "games",
                                                 "score", "as first", "as second", "time a move"}};
  const bool forfeits = std::ranges::any_of(matches, &Match::forfeits);
  if (forfeits) rows[0].emplace_back("forfeits");
  bool indirect = false;
  for (const Standing& standing : standings) {
    const std::string certainty = certainty_text(players, standing);
    indirect = indirect || certainty == kIndirect;
    rows.push_back(
        {std::to_string(rows.size()), players[standing.player].name,
         elo_text(standing.rating.value_or(Rating())), certainty,
         with_commas(standing.total().games()), score_text(standing.total()),
         score_text(standing.by_seat[0]), score_text(standing.by_seat[1]),
         standing.moves > 0 ? format_duration(standing.seconds / double(standing.moves)) : "-"});
    if (forfeits) rows.back().push_back(with_commas(standing.forfeits));
  }
  print_table(rows, "rlrlrrrrrr");
  if (indirect) {
    print_line(
        "\nAn open rating reaches the anchor only through a match that one side won in full.\nTo "
        "close it, name an agent of middling strength last.");
  }
  print_cross_table(players, standings, matches);
}

Json ratings_json(const std::vector<Player>& players, const std::vector<Match>& matches) {
  const auto names_of = [&](const std::vector<int>& numbers) {
    return mapped(numbers, [&](int number) { return players[number].name; });
  };
  Json list = Json::array();
  for (const Standing& standing : standings_of(int(players.size()), matches)) {
    Json object = {{"agent", players[standing.player].name}};
    add_rating(standing.rating.value_or(Rating()), object);
    if (!standing.rating) object["elo"] = nullptr;
    object["score_as_first"] = or_null(score_of(standing.by_seat[0]));
    object["score_as_second"] = or_null(score_of(standing.by_seat[1]));
    object["games"] = standing.total().games();
    object["forfeits"] = standing.forfeits;
    object["swept"] = names_of(standing.swept);
    object["swept_by"] = names_of(standing.swept_by);
    list.push_back(object);
  }
  return list;
}

}  // namespace kalaha
