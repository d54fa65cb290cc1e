#include "bindings/python/network.h"

#include "bindings/python/caller.h"
#include "support/mapped.h"

namespace kalaha::python {
namespace {

class CallbackNetwork final : public Network {
 public:
  CallbackNetwork(nb::handle function, const Rules& rules, ValueKind kind, bool has_doubt)
      : Network(rules, kind, has_doubt), function_(function) {}

  void evaluate(std::span<const Position> positions,
                std::span<Prediction> predictions) const override {
    if (positions.empty()) return;
    in_python([&] {
      const auto outputs = nb::cast<Outputs>(function_(rows_of(rules(), positions)));
      for (size_t row = 0; row < positions.size(); ++row)
        predictions[row] = read(outputs, row, positions[row]);
    });
  }

 private:
  using Outputs = std::tuple<Given<float, 2>, Given<float, 1>, std::optional<Given<float, 1>>>;

  /// The logit of an illegal move is not looked at, and that of a legal one may be minus infinity.
  Prediction read(const Outputs& outputs, size_t row, Position position) const {
    const auto& [logits, values, doubts] = outputs;
    const auto checked = [&](const char* name, float number, bool is_allowed) {
      if (is_allowed) return std::clamp(number, -kLargestOutput, kLargestOutput);
      refuse(name, number, position);
    };
    const float unit = stones_per_unit(value_kind());
    const float value = values.data()[row];
    Prediction prediction = {{}, unit * checked("value", value, std::isfinite(value))};
    const float* row_of_logits = logits.data() + row * size_t(rules().pits());
    for (int pit = 0; pit < rules().pits(); ++pit) {
      const float logit = is_legal(position, pit) ? row_of_logits[pit] : 0;
      prediction.logits[pit] = checked("logit", logit, logit < HUGE_VALF);
    }
    if (doubts) {
      constexpr float kLeastDoubt = 1e-6F;
      const float doubt = doubts->data()[row];
      prediction.log_doubt = std::log(unit * checked("doubt", doubt, doubt >= 0) + kLeastDoubt);
    }
    return prediction;
  }

  [[noreturn]] void refuse(const char* name, float number, Position position) const {
    throw InputError("the network gave the {} {} for the position {}", name,
                     std::isnan(number) ? "NaN" : fmt::to_string(number),
                     to_string(rules(), position));
  }

  nb::handle function_;
};

}  // namespace

std::shared_ptr<const Network> callback_network(nb::handle function, const Rules& rules,
                                                ValueKind kind, bool has_doubt) {
  return std::make_shared<CallbackNetwork>(function, rules, kind, has_doubt);
}

SampleArrays arrays_of(const Rules& rules, ValueKind kind, std::span<const Sample> samples) {
  const std::vector<Position> positions = mapped(samples, &Sample::position);
  const float unit = Sample::kValueUnit / stones_per_unit(kind);
  return {
      rows_of(rules, positions), legal_moves_in(rules, positions),
      array_by_pit<float>(rules, samples,
                          [](const Sample& sample, int pit) {
                            return float(sample.policy[pit]) * Sample::kPolicyUnit;
                          }),
      array_of<float>(samples, [&](const Sample& sample) { return unit * float(sample.value); })};
}

}  // namespace kalaha::python
