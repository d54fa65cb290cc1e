// Prints a checksum of the integer network's predictions for each instruction set, and for the
// plain twin. It needs so little that it can be built for another processor.
#include "models/inference/quantise.h"
#include "support/system/instruction_set.h"

namespace kalaha {
namespace {

uint64_t checksum(decltype(&integer_network) make) {
  uint64_t sum = 0;
  for (const int width : {16, 48, 64, 128, 272}) {
    Random random(width);
    Model model = {{Rules({}, 3 + width % 5), 5}, {width, 3, ValueKind(width / 16 % 2)}, {}};
    model.weights.resize(count_weights(layout_of(model)));
    for (float& weight : model.weights) weight = (random.uniform() - 0.5F) / 5;
    const auto network = make(model);
    Position position = start_position(model.game);
    for (size_t size = 1; size < 20; ++size) {
      std::vector<Position> positions(size);
      for (Position& kept : positions) {
        kept = position;
        const Outcome outcome = play(model.game.rules, kept, legal_moves(kept).pick(random));
        position = outcome.next == Next::kOver ? start_position(model.game) : outcome.after;
      }
      std::vector<Prediction> predictions(size);
      network->evaluate(positions, predictions);
      for (const Prediction& prediction : predictions) {
        if (prediction.value == 0) throw RunError("a prediction is empty");
        for (const uint32_t word :
             std::bit_cast<std::array<uint32_t, sizeof(Prediction) / 4>>(prediction))
          sum = scramble(sum + word);
      }
    }
  }
  return sum;
}

}  // namespace
}  // namespace kalaha

int main() {
  using namespace kalaha;
  fmt::print("plain {:x}\n", checksum(plain_integer_network));
  for (const std::string& name : usable_instruction_sets()) {
    hold_to_instruction_set(name);
    fmt::print("{} {:x}\n", instruction_set().name, checksum(integer_network));
  }
}
