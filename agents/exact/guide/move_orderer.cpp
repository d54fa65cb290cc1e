#include "agents/exact/guide/move_orderer.h"

#include "agents/search/searches.h"

namespace kalaha {
namespace {

/// By chance over cost, this would be 1. But a move that fails is dearer than its forecast.
constexpr float kWeightOfChance = 4;
/// Until the cost model has learned, the order without a guide stands in for what it would know.
constexpr float kWorthOfPriority = 0.007F;
/// From about 1,100 nodes a claim gets a search of this many simulations a move, and in proportion
/// from there.
constexpr float kLookAheadCost = 7;
constexpr int kFewestSimulations = 8;
/// A searched value counts as this much surer than the network's own.
constexpr float kTrustInSearch = 1.5F;
/// No search is spent on a move that trails the best by this much merit, or has less spare.
constexpr float kOutOfTheRunning = 3;
constexpr float kHopeless = -5;

}  // namespace

MoveOrderer::MoveOrderer(std::shared_ptr<const Network> network, const EndgameTable& table,
                         uint64_t memory)
    : network_(std::move(network)),
      table_stones_(table.stones()),
      memory_(memory),
      quick_search_(table) {}

void MoveOrderer::brief(std::shared_ptr<const CostModel> costs, float most_cost) {
  costs_ = std::move(costs);
  most_cost_ = most_cost;
}

/// A network that predicts results gets stores with which to reach the target is to win.
Position MoveOrderer::shown(Claim claim) const {
  const Position pits = claim.position.without_stores();
  if (network_->value_kind() == ValueKind::kMargin) return pits;
  const int room = 255 - pits.stones_in_play();
  const int lead = std::clamp(1 - claim.target, -room, room);
  return {pits.own + in_store(std::max(lead, 0)), pits.opponent + in_store(std::max(-lead, 0))};
}

/// Leads go in steps of two, so the line between holding and failing is one below the target.
float MoveOrderer::spare_from(Claim claim, float value) const {
  return network_->value_kind() == ValueKind::kMargin ? value - float(claim.target - 1) : value;
}

float MoveOrderer::spare_of(Claim claim) const {
  const Position position = shown(claim);
  Prediction prediction;
  network_->evaluate({&position, 1}, {&prediction, 1});
  return spare_from(claim, prediction.value);
}

float MoveOrderer::cost_of(Claim claim) const {
  return costs_->cost(CostModel::inputs_of(claim, spare_of(claim), table_stones_));
}

std::optional<float> MoveOrderer::guess_lead(Position position) {
  if (network_->value_kind() != ValueKind::kMargin) return std::nullopt;
  const Root root = {position.without_stores()};
  SearchResult result;
  constexpr float kMostForAGuess = 12;
  search_for(std::min(cost_of(claim_of(position, 0)), kMostForAGuess))
      .search({&root, 1}, {&result, 1});
  return result.value;
}

/// Sets the move's forecasts from the `value` of its position, and returns its merit.
float MoveOrderer::weigh(OpenMove& move, float value, float trust) const {
  const float spare = spare_from(move.claim, value);
  move.cost = costs_->cost(CostModel::inputs_of(move.claim, spare, table_stones_));
  move.spare = back_up(0.0F, move.next, spare);
  const float hunch = costs_->has_learned() ? 0 : kWorthOfPriority * float(move.priority);
  return kWeightOfChance * log_chance(trust * move.spare) - move.cost + hunch;
}

Search& MoveOrderer::search_for(float cost) {
  const auto settings_at = [](size_t level) {
    return SearchSettings{kFewestSimulations << 2 * level};
  };
  // The shorter searches together take a third as much as the longest.
  const auto fits = [&](size_t level) {
    return tree_bytes(settings_at(level)) * kMaxPits * 4 / 3 <= memory_;
  };
  auto level =
      static_cast<size_t>(std::clamp((cost - kLookAheadCost) / std::log(4.0F), 0.0F, 8.0F));
  while (level > 0 && !fits(level)) --level;
  searches_.resize(std::max(searches_.size(), level + 1));
  if (!searches_[level]) searches_[level] = make_search({network_, settings_at(level)});
  return *searches_[level];
}

void MoveOrderer::rank(std::span<OpenMove* const> moves, float cost) {
  const size_t count = moves.size();
  PerPit<Position> positions;
  PerPit<Prediction> predictions;
  PerPit<float> merits;
  for (size_t i = 0; i < count; ++i) positions[i] = shown(moves[i]->claim);
  network_->evaluate({positions.data(), count}, {predictions.data(), count});
  for (size_t i = 0; i < count; ++i) merits[i] = weigh(*moves[i], predictions[i].value, 1);

  if (cost = std::min(cost, most_cost_); cost > kLookAheadCost && count > 1) {
    const float best = std::ranges::max(std::span(merits).first(count));
    std::vector<size_t> rivals;
    std::vector<Root> roots;
    for (size_t i = 0; i < count; ++i) {
      if (merits[i] < best - kOutOfTheRunning || moves[i]->spare < kHopeless) continue;
      rivals.push_back(i);
      roots.push_back({positions[i]});
    }
    std::vector<SearchResult> results(roots.size() > 1 ? roots.size() : 0);
    if (!results.empty()) search_for(cost).search(roots, results);
    for (size_t i = 0; i < results.size(); ++i)
      merits[rivals[i]] = weigh(*moves[rivals[i]], results[i].value, kTrustInSearch);
  }
  for (size_t i = 0; i < count; ++i)
    moves[i]->priority = static_cast<int>(kPriorityPerMerit * merits[i]);
}

}  // namespace kalaha
