// The viewer of saved games: the page in web/viewer/ with the games and their reviews written in.
#include "cli/viewer_files.h"
#include "cli/views/views.h"
#include "env/notation.h"
#include "models/export/export.h"
#include "support/formats/web_page.h"

namespace kalaha {

static Json viewed_game(const Rules& rules, const GameRecord& record, const Review& review) {
  Json moves = Json::array();
  for (const ReviewedMove& move : review)
    moves.push_back(
        {move.pit, move.value, move.best_pit, move.best_value, int(move.proven) + int(move.exact)});
  const int first = first_players_seat(record);
  const TurningPoint turn = turning_point(review);
  return {{"start", to_string(rules, record.start)},
          {"players", std::array{record.players[first], record.players[1 - first]}},
          {"starter", first},
          {"opening", record.opening},
          {"note", record.forfeited_by < 0 ? record.note : ""},
          {"result", result_text(rules, record, first)},
          {"ending", describe_result(rules, record)},
          {"verdict", verdict_on(record, review)},
          {"turn", or_null(turn.ply)},
          {"moves", moves}};
}

std::string viewer_page(const NamedGames& games, std::span<const Review> reviews) {
  Json data = {{"name", games.name},
               {"game", to_string(games.game)},
               {"rules", rules_for_page(games.game.rules)},
               {"firstNumber", games.first_number},
               {"games", Json::array()}};
  for (size_t i = 0; i < reviews.size(); ++i)
    data["games"].push_back(viewed_game(games.game.rules, games.records[i], reviews[i]));
  return bundle_page(viewer_files(), data.dump());
}

}  // namespace kalaha
