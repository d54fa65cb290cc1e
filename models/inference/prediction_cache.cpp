#include "models/inference/prediction_cache.h"

namespace kalaha {

void PredictionCache::evaluate(std::span<const Position> positions,
                               std::span<Prediction> predictions) {
  if (network_->is_callback()) return network_->evaluate(positions, predictions);
  if (missed_.size() < positions.size()) {
    missed_.resize(positions.size());
    places_.resize(positions.size());
    fresh_.resize(positions.size());
  }
  // Hits are unpredictable, so each position is treated both as a hit and as a miss, and only the
  // count depends on which it is.
  const ValueKind kind = network_->value_kind();
  size_t misses = 0;
  for (size_t i = 0; i < positions.size(); ++i) {
    const Position key = seen_by_network(kind, positions[i]);
    const Entry& entry = slot(key);
    predictions[i] = entry.prediction;
    missed_[misses] = key;
    places_[misses] = i;
    misses += size_t{((entry.key.own ^ key.own) | (entry.key.opponent ^ key.opponent)) != 0};
  }
  network_->evaluate(std::span(missed_).first(misses), std::span(fresh_).first(misses));
  for (size_t miss = 0; miss < misses; ++miss) {
    slot(missed_[miss]) = {missed_[miss], fresh_[miss]};
    predictions[places_[miss]] = fresh_[miss];
  }
}

}  // namespace kalaha
