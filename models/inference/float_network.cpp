// The forward pass in floats, with Eigen: the reference for the other back ends.
#include <Eigen/Core>

#include "models/network.h"
#include "models/weights.h"

namespace kalaha {
namespace {

// The layers are small, so a general matrix product would spend much of its time packing its
// operands, and would round differently from one batch size to the next. Here the weights are
// packed once, and every position goes through the same sums in the same order.

#ifdef EIGEN_VECTORIZE_AVX512
constexpr int kLanes = 16;
#elif defined(EIGEN_VECTORIZE_AVX)
constexpr int kLanes = 8;
#else
constexpr int kLanes = 4;
#endif
/// Vectors of outputs whose sums fit in the registers together, for each position of a tile.
constexpr int kPanel = kLanes == 8 ? 2 : 4;
constexpr int kTile = 4;
/// Positions that pass through a layer together, while its weights are in the nearest cache.
constexpr int kGroup = 32;

using Lanes = Eigen::Array<float, kLanes, 1>;
using Vectors = std::vector<Lanes>;

enum class Start : uint8_t { kFromBias, kFromOutput };

class Dense {
 public:
  /// `bias` may be empty.
  Dense(const MatrixView& weights, std::span<const float> bias)
      : inputs_(weights.rows),
        vectors_((weights.columns + kLanes - 1) / kLanes),
        weights_(size_t(inputs_) * size_t(vectors_), Lanes::Zero()),
        bias_(vectors_, Lanes::Zero()) {
    for (int first = 0; first < vectors_; first += panel_at(first)) {
      const int panel = panel_at(first);
      const int count = std::min(panel * kLanes, weights.columns - first * kLanes);
      for (int input = 0; input < inputs_; ++input) {
        const int row = input * weights.columns + first * kLanes;
        std::copy_n(&weights.numbers[row], count, weights_[first * inputs_ + input * panel].data());
      }
    }
    std::copy(bias.begin(), bias.end(), bias_[0].data());
  }

  int vectors() const { return vectors_; }

  /// `rows` is a multiple of kTile.
  template <Start kStart>
  void apply(const Vectors& input, Vectors& output, int rows) const {
    for (int first = 0; first < vectors_; first += panel_at(first)) {
      for (int row = 0; row < rows; row += kTile) {
        const float* in = input[row * inputs_ / kLanes].data();
        Lanes* out = &output[row * vectors_ + first];
        switch (panel_at(first)) {
          case 4:
            multiply<4, kStart>(first, in, out);
            break;
          case 2:
            multiply<2, kStart>(first, in, out);
            break;
          default:
            multiply<1, kStart>(first, in, out);
        }
      }
    }
  }

 private:
  int panel_at(int first) const {
    return static_cast<int>(std::bit_floor(unsigned(std::min(kPanel, vectors_ - first))));
  }

  template <int kVectors, Start kStart>
  [[gnu::flatten]] void multiply(int first, const float* input, Lanes* output) const {
    std::array<std::array<Lanes, kVectors>, kTile> sums;
    for (int row = 0; row < kTile; ++row) {
      for (int v = 0; v < kVectors; ++v) {
        sums[row][v] = kStart == Start::kFromBias ? bias_[first + v] : output[row * vectors_ + v];
      }
    }
    const Lanes* weights = &weights_[first * inputs_];
    for (int i = 0; i < inputs_; ++i, weights += kVectors) {
      for (int row = 0; row < kTile; ++row) {
        for (int v = 0; v < kVectors; ++v) sums[row][v] += weights[v] * input[row * inputs_ + i];
      }
    }
    for (int row = 0; row < kTile; ++row) {
      for (int v = 0; v < kVectors; ++v) output[row * vectors_ + v] = sums[row][v];
    }
  }

  int inputs_;
  int vectors_;
  Vectors weights_;  ///< Panel by panel, and within a panel input by input.
  Vectors bias_;
};

class Embedding {
 public:
  explicit Embedding(const Model& model)
      : encoder_(model.game, model.shape),
        vectors_(model.shape.width / kLanes),
        table_(size_t(encoder_.rows()) * size_t(vectors_)) {
    const std::vector<float> table = folded_embedding(model);
    std::copy(table.begin(), table.end(), table_[0].data());
  }

  [[gnu::flatten]] void apply(Position position, Lanes* output) const {
    Encoder::Values rows;
    encoder_.encode(position, rows);
    for (int i = 0; i < encoder_.inputs(); ++i)
      rows[i] = (rows[i] + encoder_.first_row(i)) * vectors_;
    int first = 0;
    for (; first + 4 <= vectors_; first += 4) add_rows<4>(rows, first, output);
    for (; first < vectors_; ++first) add_rows<1>(rows, first, output);
  }

 private:
  template <int kVectors>
  void add_rows(const Encoder::Values& rows, int first, Lanes* output) const {
    std::array<Lanes, kVectors> sums;
    for (Lanes& sum : sums) sum.setZero();
    for (int i = 0; i < encoder_.inputs(); ++i) {
      for (int v = 0; v < kVectors; ++v) sums[v] += table_[rows[i] + first + v];
    }
    for (int v = 0; v < kVectors; ++v) output[first + v] = sums[v];
  }

  Encoder encoder_;
  int vectors_;
  Vectors table_;
};

struct Block {
  Dense in;
  Dense out;
};

class FloatNetwork : public Network {
 public:
  FloatNetwork(const Model& model, const Weights<MatrixView>& weights)
      : Network(model),
        vectors_(model.shape.width / kLanes),
        embedding_(model),
        head_(weights.head, weights.head_bias.numbers) {
    for (const auto& block : weights.blocks) {
      blocks_.push_back({Dense(block.in, block.bias.numbers), Dense(block.out, {})});
    }
  }

  void evaluate(std::span<const Position> positions,
                std::span<Prediction> predictions) const override {
    thread_local std::array<Vectors, 3> scratch;
    for (Vectors& buffer : scratch)
      buffer.resize(size_t(2 * kGroup) * size_t(vectors_), Lanes::Zero());
    Vectors& hidden = scratch[0];
    Vectors& wide = scratch[1];
    Vectors& gated = scratch[2];
    const int vectors = vectors_;

    for (size_t first = 0; first < positions.size(); first += kGroup) {
      const int count = static_cast<int>(std::min<size_t>(kGroup, positions.size() - first));
      const int rows = (count + kTile - 1) / kTile * kTile;
      for (int row = 0; row < rows; ++row) {
        embedding_.apply(positions[first + std::min(row, count - 1)], &hidden[row * vectors]);
      }
      for (const Block& block : blocks_) {
        block.in.apply<Start::kFromBias>(hidden, wide, rows);
        for (int row = 0; row < rows; ++row) {
          for (int v = 0; v < vectors; ++v) {
            gated[row * vectors + v] =
                wide[2 * row * vectors + v].max(0.0F) * wide[(2 * row + 1) * vectors + v];
          }
        }
        block.out.apply<Start::kFromOutput>(gated, hidden, rows);
      }
      head_.apply<Start::kFromBias>(hidden, wide, rows);
      for (int row = 0; row < count; ++row) {
        predictions[first + row] =
            prediction_of(wide[row * head_.vectors()].data(), rules().pits());
      }
    }
  }

 private:
  int vectors_;
  Embedding embedding_;
  std::vector<Block> blocks_;
  Dense head_;
};

}  // namespace

std::shared_ptr<const Network> float_network(const Model& model) {
  return std::make_shared<FloatNetwork>(model, weights_of(model));
}

}  // namespace kalaha
