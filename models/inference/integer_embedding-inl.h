// The integer network's first layer. Highway includes this once for each instruction set.
#if defined(KALAHA_INTEGER_EMBEDDING_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef KALAHA_INTEGER_EMBEDDING_INL_H
#undef KALAHA_INTEGER_EMBEDDING_INL_H
#else
#define KALAHA_INTEGER_EMBEDDING_INL_H
#endif

#include "models/inference/integer_rows-inl.h"
#include "support/aligned_vector.h"

HWY_BEFORE_NAMESPACE();
namespace kalaha::HWY_NAMESPACE {

/// A position as bytes: the mover's pits from 0 and the opponent's from 8, each with its store
/// last.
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

/// The model has a row for a pit's stones and one for its capture. Here each pair is added in
/// advance, which halves the rows that a position needs. Only a pit with fewer than kFewStones (16)
/// can capture, so the pairs of one pit fit in this order:
///
///   | capture 15: 0 to 15 stones | ... | capture 1: 0 to 15 | no capture: 0 to all stones |
///                                                            ^ first_rows_
///
/// So a pair's row is `stones - kFewStones * capture` from that mark. With relays any pit can
/// capture, and the table is the model's own.
class Embedding {
 public:
  Embedding(const Model& model, const QuantisedModel& quantised)
      : encoder_(model.game, model.shape),
        pits_(model.game.rules.pits()),
        width_(model.shape.width),
        stride_(round_up(width_, kColumns)),
        scale_(quantised.table_scale),
        has_relay_(model.game.rules.has_relay()) {
    const int total = encoder_.total();
    const auto row = [&](int input, int value) {
      return &quantised.table[size_t(encoder_.first_row(input) + value) * size_t(width_)];
    };
    if (has_relay_) {
      table_.resize(size_t(encoder_.rows()) * size_t(stride_));
      for (int i = 0; i < encoder_.rows(); ++i)
        std::copy_n(row(0, i), width_, &table_[i * stride_]);
      return;
    }
    const int lead_rows = encoder_.rows() - encoder_.first_row(4 * pits_);
    const int rows_per_pit = kFewStones * kLargestCapture + total + 1;
    table_.resize(size_t(lead_rows + 2 * pits_ * rows_per_pit) * size_t(stride_));
    for (int lead = 0; lead < lead_rows; ++lead)
      std::copy_n(row(4 * pits_, lead), width_, &table_[lead * stride_]);
    for (int input = 0; input < 2 * pits_; ++input) {
      const int first = lead_rows + input * rows_per_pit + kFewStones * kLargestCapture;
      first_rows_[input / pits_ * 8 + input % pits_] = first;
      for (int capture = 0; capture <= kLargestCapture; ++capture) {
        const int most = capture == 0 ? total : std::min(total, kFewStones - 1);
        for (int stones = 0; stones <= most; ++stones) {
          std::transform(row(input, stones), row(input, stones) + width_,
                         row(2 * pits_ + input, capture),
                         &table_[(first + stones - kFewStones * capture) * stride_], std::plus());
        }
      }
    }
  }

  HWY_NOINLINE void apply(const Position* positions, int count, float* output) const {
    if (has_relay_) return apply_with_relays(positions, count, output);
    std::array<Board, kGroup> boards;
    std::array<Board, kGroup> captures;
    for (int i = 0; i < round_up(count, kLanes / 4); ++i)
      boards[i] = std::bit_cast<Board>(positions[std::min(i, count - 1)]);
    find_captures(boards.data(), count, pits_, captures.data());
    std::array<Places, kGroup> places;
    for (int i = 0; i < count; ++i) find_places(boards[i], captures[i], places[i]);
    for (int i = 0; i < count; ++i) {
      add_rows(output + i * width_, [&](const auto& add) HWY_ATTR {
        for (int pit = 0; pit < pits_; ++pit) {
          add(places[i][pit]);
          add(places[i][8 + pit]);
        }
        if (encoder_.inputs() > 4 * pits_) add(encoder_.lead_input(positions[i]) * stride_);
      });
    }
  }

 private:
  /// Where the row starts for each byte of a position.
  using Places = std::array<int32_t, sizeof(Board)>;
  static constexpr int kFewStones = 2 * kMaxPits + 2;
  /// The columns that are summed at once.
  static constexpr int kVectors = kLanes == 16 ? 2 : 4;
  static constexpr int kColumns = kVectors * 2 * kLanes;

  HWY_INLINE void find_places(const Board& board, const Board& captures, Places& places) const {
    static_assert(kFewStones == 1 << 4);
    const IntTag tag;
    const hn::Rebind<uint8_t, IntTag> bytes;
    const auto most = hn::Set(bytes, static_cast<uint8_t>(encoder_.total()));
    for (size_t i = 0; i < board.size(); i += kLanes) {
      const Ints stones = hn::PromoteTo(tag, hn::Min(hn::LoadU(bytes, &board[i]), most));
      const Ints back = hn::ShiftLeft<4>(hn::PromoteTo(tag, hn::LoadU(bytes, &captures[i])));
      const Ints row = hn::Add(hn::LoadU(tag, &first_rows_[i]), hn::Sub(stones, back));
      hn::StoreU(hn::Mul(row, hn::Set(tag, stride_)), tag, &places[i]);
    }
  }

  HWY_NOINLINE void apply_with_relays(const Position* positions, int count, float* output) const {
    for (int i = 0; i < count; ++i) {
      Encoder::Values values;
      encoder_.encode(positions[i], values);
      add_rows(output + i * width_, [&](const auto& add) HWY_ATTR {
        for (int input = 0; input < encoder_.inputs(); ++input)
          add((encoder_.first_row(input) + values[input]) * stride_);
      });
    }
  }

  /// `for_each_row` calls its argument with the place of each row of one position.
  template <class Rows>
  HWY_INLINE void add_rows(float* output, const Rows& for_each_row) const {
    for (int first = 0; first < width_; first += kColumns) add_columns(first, output, for_each_row);
  }

  template <class Rows>
  HWY_INLINE void add_columns(int first, float* output, const Rows& for_each_row) const {
    Shorts sums[kVectors];
    for (auto& sum : sums) sum = hn::Zero(ShortTag());
    const int16_t* const table = &table_[first];
    for_each_row([&](ptrdiff_t place) HWY_ATTR {
      for (int v = 0; v < kVectors; ++v) {
        sums[v] = hn::Add(sums[v], hn::Load(ShortTag(), table + place + v * 2 * kLanes));
      }
    });
    // Any columns past the width fall on the next position, which is written later.
    const Floats scale = hn::Set(FloatTag(), scale_);
#pragma GCC unroll 8
    for (int v = 0; v < 2 * kVectors; ++v) {
      const auto half = v % 2 == 0 ? hn::LowerHalf(sums[v / 2])
                                   : hn::UpperHalf(hn::Half<ShortTag>(), sums[v / 2]);
      const Floats sum = hn::ConvertTo(FloatTag(), hn::PromoteTo(IntTag(), half));
      hn::Store(hn::Mul(sum, scale), FloatTag(), output + first + v * kLanes);
    }
  }

  Encoder encoder_;
  int pits_;
  int width_;
  int stride_;
  float scale_;
  bool has_relay_;
  Places first_rows_ = {};
  AlignedVector<int16_t> table_;  ///< Any rows for the store lead come first.
};

}  // namespace kalaha::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
