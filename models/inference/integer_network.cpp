// The forward pass in whole numbers, fast. Read plain_integer_network.cpp first: this gives the
// same bits. Highway compiles this file once for each instruction set.
#include "models/inference/quantise.h"
#include "models/network.h"
#include "support/aligned_vector.h"
#include "support/system/instruction_set.h"
#include "support/system/vector_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "models/inference/integer_network.cpp"
#include <hwy/foreach_target.h>
// After foreach_target.h, so that these are compiled for each set too.
#include <hwy/highway.h>

#include "models/inference/integer_dense-inl.h"
#include "models/inference/integer_embedding-inl.h"

HWY_BEFORE_NAMESPACE();
namespace kalaha::HWY_NAMESPACE {

struct Scratch {
  alignas(64) std::array<float, kGroupRoom> hidden;
  alignas(64) std::array<float, kGroupRoom> gated;
  alignas(64) std::array<float, kGroup * kOutputs> outputs;
  Rounded rounded_hidden;
  Rounded rounded_gated;
};

HWY_INLINE void tame(float* outputs, int count) {
  const FloatTag tag;
  for (int i = 0; i < count; i += kLanes) {
    const Floats some = hn::Load(tag, outputs + i);
    hn::Store(hn::IfThenElseZero(hn::Lt(hn::Abs(some), hn::Set(tag, kLargestOutput)), some), tag,
              outputs + i);
  }
}

template <class Products>
class IntegerNetwork : public Network {
 public:
  IntegerNetwork(const Model& model, const QuantisedModel& quantised)
      : Network(model),
        width_(model.shape.width),
        embedding_(model, quantised),
        head_(quantised.head) {
    for (const QuantisedBlock& block : quantised.blocks)
      blocks_.push_back({Dense<Products, Gate>(block.in),
                         {block.bias.begin(), block.bias.end()},
                         Adder(block.out)});
    std::ranges::copy(quantised.head_bias, head_bias_.begin());
  }

  void evaluate(std::span<const Position> positions,
                std::span<Prediction> predictions) const override {
    thread_local const auto scratch = std::make_unique<Scratch>();
    for (size_t first = 0; first < positions.size(); first += kGroup) {
      evaluate_group(&positions[first], int(std::min<size_t>(kGroup, positions.size() - first)),
                     &predictions[first], *scratch);
    }
  }

 private:
  /// A product that is added to rows of floats.
  class Adder {
   public:
    explicit Adder(const QuantisedMatrix& matrix)
        : matrix_(matrix), scales_(matrix.scales.begin(), matrix.scales.end()) {
      scales_.resize(round_up(matrix.columns, kLanes));
    }
    void add(const Rounded& input, int count, float* rows, int width) const {
      matrix_.multiply(input, count, {scales_.data(), rows, width});
    }

   private:
    Dense<Products, AddToRows> matrix_;
    AlignedVector<float> scales_;
  };

  struct Block {
    Dense<Products, Gate> in;
    AlignedVector<float> bias;
    Adder out;
  };

  void evaluate_group(const Position* positions, int count, Prediction* predictions,
                      Scratch& scratch) const {
    auto& [hidden, gated, outputs, rounded_hidden, rounded_gated] = scratch;
    embedding_.apply(positions, count, hidden.data());
    round_rows(hidden.data(), count, width_, rounded_hidden);
    for (int i = 0; i < count; ++i) std::ranges::copy(head_bias_, &outputs[i * kOutputs]);
    for (const Block& block : blocks_) {
      block.in.multiply(rounded_hidden, count, {block.bias.data(), gated.data(), width_});
      round_rows(gated.data(), count, width_, rounded_gated);
      if (&block == &blocks_.back()) {
        block.out.add(rounded_gated, count, outputs.data(), kOutputs);
      } else {
        block.out.add(rounded_gated, count, hidden.data(), width_);
        round_rows(hidden.data(), count, width_, rounded_hidden);
      }
    }
    head_.add(rounded_hidden, count, outputs.data(), kOutputs);
    tame(outputs.data(), count * kOutputs);
    for (int i = 0; i < count; ++i) predictions[i] = prediction_in(&outputs[i * kOutputs]);
  }

  int width_;
  Embedding embedding_;
  std::vector<Block> blocks_;
  Adder head_;
  std::array<float, kOutputs> head_bias_ = {};
};

std::shared_ptr<const Network> make_network(const Model& model, bool has_dot_product) {
  if (has_dot_product) return std::make_shared<IntegerNetwork<DotProducts>>(model, quantise(model));
  return std::make_shared<IntegerNetwork<NarrowProducts>>(model, quantise(model));
}

}  // namespace kalaha::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kalaha {

HWY_EXPORT(make_network);

std::shared_ptr<const Network> integer_network(const Model& model) {
  require_gated(model, "the 8-bit network");
  return KALAHA_DISPATCH(make_network)(model, instruction_set().has_dot_product);
}

}  // namespace kalaha
#endif
