// Results as JSON, which the commands print and the Python package gives as objects.
#pragma once

#include <nlohmann/json.hpp>

#include "evaluation/matches/evidence.h"
#include "evaluation/truth/certify.h"
#include "evaluation/truth/proof.h"

namespace kalaha {

using Json = nlohmann::ordered_json;

/// Null if missing. A whole number has no fraction, and others have no more digits than they earn.
Json json_number(std::optional<double> value);
template <class T>
Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}
/// Pits as users count them.
std::vector<int> from_one(const std::vector<int>& pits);
std::string json_line(const Json& object);

/// Adds `elo`, `elo_low`, `elo_high` and `bound` to `object`.
void add_rating(const Rating& rating, Json& object);
Json matches_json(const std::vector<Player>& players, const std::vector<Match>& matches);
Json suite_json(const Rules& rules, const SuiteScore& score);
Json certificate_json(const Certificate& certificate, bool finished);

/// Whether the JSON has the fields that tell how a search came to its values.
enum class Detail : uint8_t { kValues, kSearch };

/// With no search, the network's view of the position is not that of the position after its move.
bool is_own_view(const Analysis& analysis);
Json analysis_json(const Game& game, Position position, const Analysis& analysis, Detail detail);
/// For a request of values, that of the analysis; an unfinished one has the bounds too.
Json proof_json(const Game& game, const ProofRequest& request, const Proof& proof);

}  // namespace kalaha
