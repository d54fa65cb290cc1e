// Read optimizer.cpp first.
#include "training/torch/fused/fused_optimizer.h"

#include <ATen/Parallel.h>

#include <cmath>

#include "support/aligned_vector.h"
#include "training/torch/device.h"
#include "training/torch/fused/operations.h"
#include "training/torch/optimizer.h"

namespace kalaha {
namespace {

/// Rows of the embedding that make a piece, which is then about as much work as a block's matrix.
constexpr int kRowsPerPiece = 512;

/// Some rows and columns of one matrix.
struct Piece {
  size_t offset;
  int rows;
  int columns;
  int stride;
};

struct Pieces {
  std::vector<Piece> squares;  ///< Muon's.
  std::vector<Piece> others;
};

Pieces pieces_of(const std::vector<Parameter>& layout, Optimizer optimizer) {
  Pieces pieces;
  for (const Parameter& part : layout) {
    const auto [offset, rows, columns] = std::tuple(part.offset, part.rows(), part.columns());
    if (optimizer == Optimizer::kMuon && part.name.starts_with("blocks.") && rows > 1) {
      for (int left = 0; left < columns; left += rows)
        pieces.squares.push_back({offset + left, rows, rows, columns});
      continue;
    }
    for (int top = 0; top < rows; top += kRowsPerPiece) {
      const int size = std::min(kRowsPerPiece, rows - top) * columns;
      pieces.others.push_back({offset + size_t(top) * columns, 1, size, size});
    }
  }
  return pieces;
}

/// `x` holds a square matrix of this size.
void orthogonalise(float* x, int size) {
  const size_t count = size_t(size) * size;
  thread_local AlignedVector<float> room;
  room.resize(3 * count);
  const Matrix matrix = {x, size, size};
  const Matrix gram = {room.data(), size, size};
  const Matrix factor = {room.data() + count, size, size};
  const Matrix copy = {room.data() + 2 * count, size, size};
  const Tensor numbers = wrap({x, count});
  const float shrink = 1 / (std::sqrt(numbers.dot(numbers).item<float>()) + 1e-12F);
  for (size_t i = 0; i < count; ++i) x[i] *= shrink;
  for (int step = 0; step < kNewtonSchulzSteps; ++step) {
    const auto [linear, cubic, quintic] = kNewtonSchulz;
    std::copy_n(x, count, copy.first);
    small_product({}, copy, copy.transposed(), gram);
    small_product({}, gram, gram, factor);
    for (size_t i = 0; i < count; ++i)
      factor.first[i] = cubic * gram.first[i] + quintic * factor.first[i];
    for (int i = 0; i < size; ++i) factor.row(i)[i] += linear;
    small_product({}, factor, copy, matrix);
  }
}

struct Descent {
  float* weights;
  float* first;
  float* second;
  const float* gradient;
  float clip;
  float unbias;
  float rate;
  float kept;

  /// Updates the moments, and writes the direction: Adam's, or for Muon the Nesterov momentum.
  template <bool kForMuon>
  void find_direction(const Piece& piece, float* __restrict direction) const {
    for (int row = 0; row < piece.rows; ++row, direction += piece.columns) {
      const size_t at = piece.offset + size_t(row) * piece.stride;
      float* __restrict const mean = first + at;
      float* __restrict const square = second + at;
      for (int i = 0; i < piece.columns; ++i) {
        const float g = clip * gradient[at + i];
        mean[i] += (1 - kMomentum) * (g + kTinyGradient - mean[i]);
        square[i] += (1 - kSquareMomentum) * (g * g - square[i]) + kTinySquare;
        direction[i] =
            kForMuon ? g + kMomentum * (mean[i] - g) : unbias * mean[i] / std::sqrt(square[i]);
      }
    }
  }

  void move(const Piece& piece, const float* __restrict direction, float scale) const {
    for (int row = 0; row < piece.rows; ++row, direction += piece.columns) {
      float* __restrict const some = weights + piece.offset + size_t(row) * piece.stride;
      for (int i = 0; i < piece.columns; ++i)
        some[i] = kept * some[i] - scale * rate * direction[i];
    }
  }
};

}  // namespace

void take_fused_step(LearnerState& state, const std::vector<Parameter>& layout,
                     const Tensor& gradient, double rate, const LearnerConfig& config,
                     Cluster& cluster, ThreadPool& pool) {
  const double length = std::sqrt(gradient.dot(gradient).item<double>());
  const Descent descent = {state.model.weights.data(),
                           state.first_moment.data(),
                           state.second_moment.data(),
                           gradient.data_ptr<float>(),
                           static_cast<float>(std::min(1.0, kLongestGradient / length)),
                           static_cast<float>(unbias_factor(++state.steps)),
                           static_cast<float>(rate),
                           static_cast<float>(1 - rate * config.weight_decay)};
  const Pieces pieces = pieces_of(layout, config.optimizer);
  const int squares = static_cast<int>(pieces.squares.size());
  const int width = layout[0].columns();
  const Tensor steps = torch::empty({squares, int64_t{width} * width});
  const Matrix directions = matrix_of(steps);

  pool.share(squares + static_cast<int>(pieces.others.size()), [&](int index) {
    if (index >= squares) {
      const Piece& piece = pieces.others[index - squares];
      thread_local AlignedVector<float> direction;
      direction.resize(std::max<size_t>(direction.size(), piece.columns));
      descent.find_direction<false>(piece, direction.data());
      return descent.move(piece, direction.data(), 1);
    }
    descent.find_direction<true>(pieces.squares[index], directions.row(index));
    // This costs the same for any batch, so the ranks take some of the matrices each.
    if (index % cluster.ranks() == cluster.rank()) {
      at::internal::lazy_init_num_threads();
      orthogonalise(directions.row(index), width);
    } else {
      std::fill_n(directions.row(index), directions.columns, 0.0F);
    }
  });
  if (squares > 0) summed_over_ranks(steps, cluster);
  for (int i = 0; i < squares; ++i)
    descent.move(pieces.squares[i], directions.row(i), static_cast<float>(muon_scale(width)));
}

}  // namespace kalaha
