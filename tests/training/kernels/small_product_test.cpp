#include "training/kernels/small_product.h"

#include "tests/helpers.h"

namespace kalaha {
namespace {

/// Small whole numbers, whose sums are exact in any order.
struct Owned {
  Owned(int rows, int columns, bool by_columns, Random& random) : numbers(size_t(rows) * columns) {
    for (float& number : numbers) number = float(random.below(15) - 7);
    view = by_columns ? Matrix{numbers.data(), columns, rows}.transposed()
                      : Matrix{numbers.data(), rows, columns};
  }
  float at(int row, int column) const { return view.row(row)[column * view.column_stride]; }

  mutable std::vector<float> numbers;  ///< `view` may write them.
  Matrix view;
};

TEST(SmallProduct, IsThePlainProductForEveryShapeOnEveryInstructionSet) {
  on_each_instruction_set([] {
    Random random(1);
    for (int trial = 0; trial < 64; ++trial) {
      const int rows = 1 + trial;
      const int depth = 1 + random.below(150);
      const int columns = kColumnStep * (1 + random.below(16));
      const Owned a(rows, depth, trial % 2 == 1, random);
      const Owned b(depth, columns, trial / 2 % 2 == 1, random);
      const bool adds = trial / 4 % 2 == 1;
      const Owned result(rows, columns, false, random);
      std::vector<float> expected =
          adds ? result.numbers : std::vector<float>(result.numbers.size());
      for (int i = 0; i < rows * columns; ++i) {
        for (int k = 0; k < depth; ++k) expected[i] += a.at(i / columns, k) * b.at(k, i % columns);
      }
      small_product(adds ? result.view : Matrix(), a.view, b.view, result.view);
      ASSERT_EQ(result.numbers, expected) << rows << " by " << depth << " by " << columns;
    }
  });
}

}  // namespace
}  // namespace kalaha
