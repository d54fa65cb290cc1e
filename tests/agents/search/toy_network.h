// What the searches' tests share: a network that is a formula, and a node to work through by hand.
#pragma once

#include "agents/search/searches.h"
#include "agents/search/tree.h"
#include "support/text/text.h"
#include "tests/helpers.h"

namespace kalaha {

/// For Danish Kalaha. The searches' reference data was made with it.
class ToyNetwork final : public Network {
 public:
  ToyNetwork() : Network(Model()) {}

  void evaluate(std::span<const Position> positions,
                std::span<Prediction> predictions) const override {
    for (size_t i = 0; i < positions.size(); ++i) {
      const auto [own, opponent] = positions[i];
      int sum = 0;
      predictions[i] = {};
      for (int pit = 0; pit < 6; ++pit) {
        const int mix = 7 * stones_in(own, pit) + 3 * stones_in(opponent, 5 - pit) + 5 * pit;
        predictions[i].logits[pit] = float(mix % 17) / 8 + float(pit) / 64;
        sum += (pit + 1) * (stones_in(own, pit) - 2 * stones_in(opponent, pit));
      }
      predictions[i].value = float((sum % 23 + 23) % 23 - 11) / 4;
    }
    ++batches;
  }

  mutable int batches = 0;
};

inline SearchParts toy(const SearchSettings& settings) {
  return {std::make_shared<ToyNetwork>(), settings};
}

inline SearchResult result_at(Search& search, const Root& root) {
  SearchResult result;
  search.search({&root, 1}, {&result, 1});
  return result;
}

inline Scores scores_of(std::initializer_list<double> numbers) {
  Scores scores = Scores::Zero();
  std::ranges::copy(numbers, scores.begin());
  return scores;
}

/// A cell of the reference data.
inline Scores scores_in(const std::string& cell) {
  Scores scores = Scores::Zero();
  for (int pit = 0; const std::string_view number : split(cell, ","))
    scores[pit++] = std::stod(std::string(number));
  return scores;
}

/// Three moves with priors 0.5, 0.3 and 0.2, visits 3, 1 and 0, and q 2 and -2. The value is 2.
inline Node worked_node() {
  Node node(at("1,1,1,0,1,1,1,0"));
  node.receive({{std::log(0.5F), std::log(0.3F), std::log(0.2F)}, 2});
  node.visits = scores_of({3, 1, 0});
  node.total = scores_of({6, -2, 0});
  return node;
}

inline void expect_scores(const Scores& scores, std::initializer_list<double> expected) {
  for (int pit = 0; const double number : expected) EXPECT_NEAR(scores[pit++], number, 1e-5);
}

}  // namespace kalaha
