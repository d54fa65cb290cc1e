#include "evaluation/result_json.h"

#include <cmath>

#include "env/notation.h"
#include "support/mapped.h"

namespace kalaha {
namespace {

Json tally_json(const Tally& tally) {
  return {{"games", tally.games()},
          {"wins", tally.wins},
          {"draws", tally.draws},
          {"losses", tally.losses}};
}

Json conduct_json(const Conduct& conduct) {
  return {{"forfeits", conduct.forfeits()},
          {"seconds_per_move",
           conduct.moves > 0 ? json_number(conduct.seconds / double(conduct.moves)) : Json()}};
}

Json errors_json(const Errors& errors) {
  return {{"positions", errors.positions},
          {"blunders", errors.blunders},
          {"stones_lost", errors.stones_lost()},
          {"blunder_rate", errors.blunder_rate()},
          {"blunder_rate_low", json_number(errors.blunder_interval().low)},
          {"blunder_rate_high", json_number(errors.blunder_interval().high)}};
}

}  // namespace

Json json_number(std::optional<double> value) {
  if (!value) return nullptr;
  if (*value == std::floor(*value)) return static_cast<int64_t>(*value);
  return std::round(*value * 1e9) / 1e9;
}

std::vector<int> from_one(const std::vector<int>& pits) {
  return mapped(pits, [](int pit) { return pit + 1; });
}

std::string json_line(const Json& object) {
  return object.dump(-1, ' ', false, Json::error_handler_t::replace);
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
    const Interval interval = score_interval(match.results);
    object["score_low"] = json_number(interval.low);
    object["score_high"] = json_number(interval.high);
    add_rating(rate(match.results), object);
    const std::optional<NormalisedElo> normalised = normalised_elo(match.results);
    object["normalised_elo"] = normalised ? json_number(normalised->elo) : Json();
    object["pairs"] = match.results.counts;
    object["repeats"] = match.repeats;
    object["as_first"] = tally_json(match.by_seat[0]);
    object["as_second"] = tally_json(match.by_seat[1]);
    object["agent_conduct"] = conduct_json(match.conduct[0]);
    object["opponent_conduct"] = conduct_json(match.conduct[1]);
    list.push_back(object);
  }
  return list;
}

Json suite_json(const Rules& rules, const SuiteScore& score) {
  Json object = errors_json(score.total);
  object["phases"] = object["worst"] = Json::array();
  for (const auto& [phase, errors] : score.by_phase) {
    Json row = {{"fewest_stones", phase.fewest}, {"most_stones", phase.most}};
    row.update(errors_json(errors));
    object["phases"].push_back(row);
  }
  for (const Answer& mistake : score.worst()) {
    object["worst"].push_back({{"position", to_string(rules, mistake.solved.position)},
                               {"move", mistake.move + 1},
                               {"value", mistake.solved.values[mistake.move]},
                               {"best_value", mistake.solved.best_value()}});
  }
  return object;
}

Json certificate_json(const Certificate& certificate, bool finished) {
  return {{"worst", worst_result(certificate)},
          {"positions", certificate.positions},
          {"decisions", certificate.decisions},
          {"asked_again", certificate.asked_again},
          {"line", certificate.worst ? Json(from_one(certificate.line.moves)) : Json()},
          {"finished", finished}};
}

bool is_own_view(const Analysis& analysis) {
  return analysis.move != kNoMove && (analysis.value != analysis.move_values[analysis.move] ||
                                      analysis.outcome != analysis.move_outcomes[analysis.move]);
}

Json analysis_json(const Game& game, Position position, const Analysis& analysis, Detail detail) {
  const Rules& rules = game.rules;
  Json moves = Json::array();
  for (int pit = 0; pit < rules.pits(); ++pit) {
    if (!legal_moves(position).contains(pit)) continue;
    const Outcome outcome = play(rules, position, pit);
    moves.push_back({{"pit", pit + 1},
                     {"after", to_string(rules, outcome.after)},
                     {"next", to_string(outcome.next)},
                     {"value", json_number(analysis.move_values[pit])},
                     {"probability", json_number(analysis.probabilities[pit])}});
    if (detail == Detail::kValues) continue;
    moves.back()["prior"] = json_number(analysis.priors[pit]);
    moves.back()["visits"] = json_number(analysis.visits[pit]);
    moves.back()["outcome"] = json_number(analysis.move_outcomes[pit]);
  }
  Json answer = {{"position", to_string(rules, position)},
                 {"move", analysis.move == kNoMove ? Json() : Json(analysis.move + 1)},
                 {"value", json_number(analysis.value)},
                 {"moves", moves},
                 {"game", to_string(game)}};
  if (detail == Detail::kValues) return answer;
  answer["outcome"] = json_number(analysis.outcome);
  answer["doubt"] = json_number(analysis.doubt);
  answer["value_of"] = analysis.move == kNoMove || is_own_view(analysis) ? "position" : "move";
  answer["line"] = from_one(analysis.line);
  return answer;
}

Json proof_json(const Game& game, const ProofRequest& request, const Proof& proof) {
  Json answer = analysis_json(game, request.position, proof.analysis, Detail::kValues);
  if (request.at_least) {
    answer = {{"position", answer["position"]},
              {"at_least", *request.at_least},
              {"proven", or_null(verdict_of(request, proof))},
              {"move", answer["move"]},
              {"game", answer["game"]}};
  } else if (proof.is_finished) {
    return answer;
  }
  answer.update({{"low", proof.headway.low},
                 {"high", proof.headway.high},
                 {"nodes", proof.headway.nodes},
                 {"seconds", json_number(proof.headway.seconds)},
                 {"finished", proof.is_finished}});
  return answer;
}

}  // namespace kalaha
