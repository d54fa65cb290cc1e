#include "models/inference/prediction_cache.h"

#include <vector>

namespace kalaha {
namespace {

class PredictionCache final : public Network {
 public:
  explicit PredictionCache(std::shared_ptr<const Network> network)
      : Network(*network), network_(std::move(network)) {}

  void evaluate(std::span<const Position> positions,
                std::span<Prediction> predictions) const override {
    if (missed_.size() < positions.size()) {
      missed_.resize(positions.size());
      places_.resize(positions.size());
      fresh_.resize(positions.size());
    }
    // Hits are unpredictable, so each position is treated both as a hit and as a miss, and only the
    // count depends on which it is.
    size_t misses = 0;
    for (size_t i = 0; i < positions.size(); ++i) {
      const Position key = seen_by_network(value_kind(), positions[i]);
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

 private:
  /// Small enough to stay in the processor's second cache.
  static constexpr int kBits = 12;

  struct Entry {
    Position key;  ///< At first the empty board, which nobody asks about.
    Prediction prediction;
  };

  Entry& slot(Position key) const { return entries_[quick_hash(key) >> (64 - kBits)]; }

  std::shared_ptr<const Network> network_;
  mutable std::vector<Entry> entries_ = std::vector<Entry>(size_t{1} << kBits);
  mutable std::vector<Position> missed_;
  mutable std::vector<size_t> places_;
  mutable std::vector<Prediction> fresh_;
};

}  // namespace

std::shared_ptr<const Network> with_cache(std::shared_ptr<const Network> network) {
  return std::make_shared<PredictionCache>(std::move(network));
}

}  // namespace kalaha
