// The forward pass in whole numbers. Highway compiles this file once for each instruction set.
#include <cstring>

#include "models/inference/quantise.h"
#include "models/network.h"
#include "support/aligned_vector.h"
#include "support/vector_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "models/inference/integer_network.cpp"
#include <hwy/foreach_target.h>
// After foreach_target.h, so that these are compiled for each set too.
#include <hwy/highway.h>

#include "models/inference/integer_layers-inl.h"

HWY_BEFORE_NAMESPACE();
namespace kalaha::HWY_NAMESPACE {

/// A byte for each byte of a position.
using Board = std::array<uint8_t, sizeof(Position)>;

/// `Encoder`'s capture inputs for every move of both players, several positions at a time.
HWY_INLINE void find_captures(const Board* boards, int count, int pits, Board* captures) {
  const hn::Repartition<uint8_t, FloatTag> tag;
  const auto all = [&](int value) HWY_ATTR { return hn::Set(tag, static_cast<uint8_t>(value)); };
  const auto pit = hn::And(hn::Iota(tag, 0), all(7));
  const auto side = hn::And(hn::Iota(tag, 0), all(8));
  const auto ring = all(2 * pits + 1);
  for (int i = 0; i < count; i += kLanes / 4) {
    const auto stones = hn::LoadU(tag, boards[i].data());
    const auto reach = hn::Add(pit, stones);
    const auto goes_round = hn::Gt(reach, all(2 * pits));
    const auto landing = hn::Sub(reach, hn::IfThenElseZero(goes_round, ring));
    const auto pit_of = [&](auto owner, auto index) HWY_ATTR {
      return hn::TableLookupBytes(stones, hn::Or(owner, hn::And(index, all(7))));
    };
    // One lap ends in the pit that was emptied, and more than one leaves no pit empty.
    const auto alone = hn::Or(hn::Eq(stones, ring), hn::Eq(pit_of(side, landing), all(0)));
    const auto sows = hn::Lt(hn::Sub(stones, all(1)), ring);
    const auto opposite = pit_of(hn::Xor(side, all(8)), hn::Sub(all(pits - 1), landing));
    const auto taken = hn::Add(opposite, hn::IfThenElse(goes_round, all(2), all(1)));
    hn::StoreU(hn::IfThenElseZero(hn::And(hn::And(alone, sows), hn::Lt(landing, all(pits))),
                                  hn::Min(taken, all(kLargestCapture))),
               tag, captures[i].data());
  }
}

class Embedding {
 public:
  Embedding(const Model& model, const QuantisedModel& quantised)
      : encoder_(model.game, model.shape),
        pits_(model.game.rules.pits()),
        total_(static_cast<uint8_t>(encoder_.total())),
        width_(model.shape.width),
        stride_(round_up(width_, kChunk)),
        scale_(quantised.table_scale),
        table_(size_t(encoder_.rows()) * size_t(stride_)) {
    for (int row = 0; row < encoder_.rows(); ++row) {
      std::copy_n(&quantised.table[row * width_], width_, &table_[row * stride_]);
    }
    for (int input = 0; input < 4 * pits_; ++input) {
      first_rows_[input / pits_ * 8 + input % pits_] = encoder_.first_row(input);
    }
  }

  HWY_INLINE void apply(const Position* positions, int count, float* output) const {
    std::array<Board, kGroup> boards = {};
    std::array<Board, kGroup> captures;
    for (int i = 0; i < count; ++i) boards[i] = std::bit_cast<Board>(positions[i]);
    find_captures(boards.data(), count, pits_, captures.data());
    std::array<Places, kGroup> places;
    for (int i = 0; i < count; ++i) {
      find_places(boards[i], 0, places[i]);
      find_places(captures[i], sizeof(Board), places[i]);
    }
    for (int i = 0; i < count; ++i) {
      for (int first = 0; first < width_; first += kChunk) {
        add_rows(positions[i], places[i], first, output + i * width_);
      }
    }
  }

 private:
  /// Where each input's row starts: eight for each side's pits, then for each side's captures.
  using Places = std::array<int32_t, 2 * sizeof(Board)>;
  using ShortTag = hn::Repartition<int16_t, IntTag>;
  static constexpr int kVectors = kLanes == 16 ? 2 : 4;
  static constexpr int kChunk = kVectors * 2 * kLanes;

  HWY_INLINE void find_places(const Board& values, size_t first, Places& places) const {
    const hn::Rebind<uint8_t, IntTag> bytes;
    const auto most = hn::Set(bytes, first == 0 ? total_ : uint8_t{kLargestCapture});
    for (size_t i = 0; i < values.size(); i += kLanes) {
      const Ints row = hn::Add(hn::PromoteTo(IntTag(), hn::Min(hn::LoadU(bytes, &values[i]), most)),
                               hn::LoadU(IntTag(), &first_rows_[first + i]));
      hn::StoreU(hn::Mul(row, hn::Set(IntTag(), stride_)), IntTag(), &places[first + i]);
    }
  }

  HWY_INLINE void add_rows(Position position, const Places& places, int first,
                           float* output) const {
    hn::Vec<ShortTag> sums[kVectors];
    for (auto& sum : sums) sum = hn::Zero(ShortTag());
    const int16_t* const table = &table_[first];
    const auto add = [&](ptrdiff_t place) HWY_ATTR {
      for (int v = 0; v < kVectors; ++v) {
        sums[v] = hn::Add(sums[v], hn::Load(ShortTag(), table + place + v * 2 * kLanes));
      }
    };
    for (int pit = 0; pit < pits_; ++pit) {
      for (int kind = 0; kind < 4; ++kind) add(places[8 * kind + pit]);
    }
    if (const int last = 4 * pits_; encoder_.inputs() > last) {
      add((encoder_.first_row(last) + encoder_.lead_input(position)) * stride_);
    }
    for (int v = 0; v < 2 * kVectors && first + v * kLanes < width_; ++v) {
      const auto half = v % 2 == 0 ? hn::LowerHalf(sums[v / 2])
                                   : hn::UpperHalf(hn::Half<ShortTag>(), sums[v / 2]);
      const Floats sum = hn::ConvertTo(FloatTag(), hn::PromoteTo(IntTag(), half));
      hn::Store(hn::Mul(sum, hn::Set(FloatTag(), scale_)), FloatTag(), output + first + v * kLanes);
    }
  }

  Encoder encoder_;
  int pits_;
  uint8_t total_;
  int width_;
  int stride_;
  float scale_;
  Places first_rows_ = {};
  AlignedVector<int16_t> table_;
};

class IntegerNetwork : public Network {
 public:
  IntegerNetwork(const Model& model, const QuantisedModel& quantised)
      : Network(model),
        width_(model.shape.width),
        embedding_(model, quantised),
        head_(quantised.head, false) {
    for (const QuantisedBlock& block : quantised.blocks) {
      blocks_.push_back(
          {Dense(block.in, true), block.bias, Dense(block.out, false), block.out.scales});
    }
    std::copy(quantised.head.scales.begin(), quantised.head.scales.end(), head_scales_.begin());
    std::copy(quantised.head_bias.begin(), quantised.head_bias.end(), head_bias_.begin());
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
  static constexpr int kHeadWidth = std::max(kLanes, kMaxPits + 1);
  using HeadRow = std::array<float, kHeadWidth>;

  struct Block {
    Dense in;
    std::vector<float> bias;
    Dense out;
    std::vector<float> scales;
  };
  struct Scratch {
    alignas(64) std::array<float, kGroup * kMaxWidth + 5 * kWidthStep> hidden;
    alignas(64) std::array<float, kGroup * kMaxWidth + 5 * kWidthStep> gated;
    Rounded rounded;
  };

  void evaluate_group(const Position* positions, int count, Prediction* predictions,
                      Scratch& scratch) const {
    float* const hidden = scratch.hidden.data();
    float* const gated = scratch.gated.data();
    Rounded& input = scratch.rounded;
    embedding_.apply(positions, count, hidden);
    for (const Block& block : blocks_) {
      round_rows(hidden, count, width_, input);
      block.in.apply(input, count, Gate{input, block.bias.data(), gated, width_});
      round_rows(gated, count, width_, input);
      block.out.apply(input, count, Accumulate{input, block.scales.data(), hidden, width_});
    }
    round_rows(hidden, count, width_, input);
    for (int i = 0; i < count; ++i)
      std::copy_n(head_bias_.data(), kHeadWidth, gated + i * kHeadWidth);
    head_.apply(input, count, Accumulate{input, head_scales_.data(), gated, kHeadWidth});
    for (int i = 0; i < count; ++i) tame(gated + i * kHeadWidth, predictions[i]);
  }

  static HWY_INLINE void tame(const float* outputs, Prediction& prediction) {
    const hn::CappedTag<float, kMaxPits + 1> tag;
    std::array<float, kMaxPits + 1> numbers;
    for (size_t i = 0; i < numbers.size(); i += hn::Lanes(tag)) {
      const auto some = hn::Load(tag, outputs + i);
      hn::StoreU(hn::IfThenElseZero(hn::Lt(hn::Abs(some), hn::Set(tag, kLargestOutput)), some), tag,
                 &numbers[i]);
    }
    prediction = std::bit_cast<Prediction>(numbers);
  }

  int width_;
  Embedding embedding_;
  std::vector<Block> blocks_;
  Dense head_;
  HeadRow head_scales_ = {};
  HeadRow head_bias_ = {};
};

std::shared_ptr<const Network> make_network(const Model& model) {
  return std::make_shared<IntegerNetwork>(model, quantise(model));
}

const char* target_name() { return hwy::TargetName(HWY_TARGET); }

}  // namespace kalaha::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kalaha {

HWY_EXPORT(make_network);
HWY_EXPORT(target_name);

std::shared_ptr<const Network> integer_network(const Model& model) {
  return HWY_DYNAMIC_DISPATCH(make_network)(model);
}

std::string integer_instruction_set() { return HWY_DYNAMIC_DISPATCH(target_name)(); }

}  // namespace kalaha
#endif
