// A network's recent predictions, kept for one thread.
#pragma once

#include <memory>
#include <vector>

#include "models/network.h"

namespace kalaha {

/// Only its high bits are good.
constexpr uint64_t quick_hash(Position key) {
  return key.own * 0x9e37'79b9'7f4a'7c15 + key.opponent * 0xc2b2'ae3d'27d4'eb4f;
}

/// A prediction depends on the position alone, so the cache changes nothing but the time.
/// Those of a callback are not kept.
class PredictionCache {
 public:
  explicit PredictionCache(std::shared_ptr<const Network> network) : network_(std::move(network)) {}

  /// As the network's own, which is asked in one batch for all that the cache lacks.
  void evaluate(std::span<const Position> positions, std::span<Prediction> predictions);

 private:
  /// Small enough to stay in the processor's second cache.
  static constexpr int kBits = 12;

  struct Entry {
    Position key;  ///< At first the empty board, which nobody asks about.
    Prediction prediction;
  };

  Entry& slot(Position key) { return entries_[quick_hash(key) >> (64 - kBits)]; }

  std::shared_ptr<const Network> network_;
  std::vector<Entry> entries_ = std::vector<Entry>(size_t{1} << kBits);
  std::vector<Position> missed_;
  std::vector<size_t> places_;  ///< Of the missed positions, in the batch.
  std::vector<Prediction> fresh_;
};

}  // namespace kalaha
