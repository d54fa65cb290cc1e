#include "cli/match_view.h"

#include "support/numbers.h"

namespace kalaha {
namespace {

void warn_of_few_openings(const std::vector<Match>& matches, size_t openings,
                          const MatchRequest& request, int pairs) {
  if (openings >= size_t(pairs)) return;
  bool cut_short = false;
  bool repeated = false;
  for (const Match& match : matches) {
    const bool decided =
        request.sprt && request.sprt->verdict(match.results) != Verdict::kUndecided;
    cut_short = cut_short || (match.results.pairs() < pairs && !decided);
    repeated = repeated || match.half_points.size() > openings;
  }
  if (!cut_short && !repeated) return;
  warn(fmt::format(
      "too few distinct openings: {} for {} games, so {}; --openings random:N with a larger N "
      "gives more",
      openings, 2 * pairs,
      cut_short ? fmt::format("agents that always move alike play only {} games", 2 * openings)
                : "they are used again"));
}

void warn_of_forfeits(const std::vector<Player>& players, const Match& match) {
  const std::array<int, 2> sides = {match.pairing.agent, match.pairing.opponent};
  for (int side = 0; side < 2; ++side) {
    for (const auto& [reason, games] : match.conduct[side].forfeits) {
      warn(fmt::format("{} forfeited {} game{} against {}: it {}", players[sides[side]].name, games,
                       games == 1 ? "" : "s", players[sides[1 - side]].name, reason));
    }
  }
}

Json tally_json(const Tally& tally) {
  return {{"games", tally.games()},
          {"wins", tally.wins},
          {"draws", tally.draws},
          {"losses", tally.losses}};
}

Json conduct_json(const Conduct& conduct) {
  int forfeits = 0;
  for (const auto& entry : conduct.forfeits) forfeits += entry.second;
  return {{"forfeits", forfeits},
          {"seconds_per_move",
           conduct.moves > 0 ? json_number(conduct.seconds / double(conduct.moves)) : Json()}};
}

}  // namespace

std::vector<Match> hold_matches(Invocation& call, const Game& game,
                                const std::vector<Player>& players,
                                const std::vector<Pairing>& pairings, const MatchRequest& request) {
  const int pairs = (request.games + 1) / 2;
  if (request.games % 2 != 0)
    warn(fmt::format("games are played in pairs, so there will be {}", 2 * pairs));
  const std::vector<GameRecord> openings =
      make_openings(game, request.openings, pairs, call.seed(), call.pool());
  std::vector<Match> matches = play_matches(
      game.rules, players, pairings, openings,
      {pairs, call.seed(), !request.save.empty(), request.sprt, show_progress}, call.pool());
  warn_of_few_openings(matches, openings.size(), request, pairs);
  std::vector<GameRecord> games;
  for (Match& match : matches) {
    warn_of_forfeits(players, match);
    std::move(match.games.begin(), match.games.end(), std::back_inserter(games));
  }
  if (!request.save.empty()) {
    write_atomically(request.save, {format_games(game, games)});
    note(fmt::format("Saved {} games to {}", with_commas(std::ssize(games)), show(request.save)));
  }
  return matches;
}

std::string percent(double share) { return fmt::format("{:.1f}%", 100 * share); }

std::string elo_text(const Rating& rating) {
  if (!rating.low && !rating.high) return "?";
  if (!rating.high) return fmt::format(">{:+}", std::lround(*rating.low));
  if (!rating.low) return fmt::format("<{:+}", std::lround(*rating.high));
  return fmt::format("{:+}", std::lround(rating.elo));
}

std::string interval_text(const Rating& rating) {
  if (!rating.low || !rating.high) return "a bound: clean sweep";
  return fmt::format("{:+} to {:+}", std::lround(*rating.low), std::lround(*rating.high));
}

void add_rating(const Rating& rating, Json& object) {
  object["elo"] = json_number(rating.elo);
  object["elo_low"] = json_number(rating.low);
  object["elo_high"] = json_number(rating.high);
  object["bound"] = !rating.low || !rating.high;
}

Json matches_json(const std::vector<Player>& players, const std::vector<Match>& matches) {
  Json list = Json::array();
  for (const Match& match : matches) {
    Json object = {{"agent", players[match.pairing.agent].name},
                   {"opponent", players[match.pairing.opponent].name}};
    object.update(tally_json(match.tally()));
    object["score"] = match.results.score();
    add_rating(rate(match.results), object);
    const std::optional<NormalisedElo> normalised = normalised_elo(match.results);
    object["normalised_elo"] = normalised ? json_number(normalised->elo) : Json();
    object["pairs"] = match.results.counts;
    object["as_first"] = tally_json(match.by_seat[0]);
    object["as_second"] = tally_json(match.by_seat[1]);
    object["agent_conduct"] = conduct_json(match.conduct[0]);
    object["opponent_conduct"] = conduct_json(match.conduct[1]);
    list.push_back(object);
  }
  return list;
}

void print_matches(const std::vector<Player>& players, const std::vector<Match>& matches) {
  std::vector<std::vector<std::string>> rows = {
      {"opponent", "games", "wins", "draws", "losses", "score", "Elo", "95% interval"}};
  for (const Match& match : matches) {
    const Tally tally = match.tally();
    const Rating rating = rate(match.results);
    rows.push_back({players[match.pairing.opponent].name, with_commas(tally.games()),
                    with_commas(tally.wins), with_commas(tally.draws), with_commas(tally.losses),
                    percent(match.results.score()), elo_text(rating), interval_text(rating)});
  }
  print_table(rows, "lrrrrrrl");
}

}  // namespace kalaha
