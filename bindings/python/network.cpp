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
      const auto [logits, values, doubts] =
          nb::cast<Outputs>(function_(rows_of(rules(), positions)));
      const size_t pits = rules().pits();
      const float unit = stones_per_unit(value_kind());
      for (size_t row = 0; row < positions.size(); ++row) {
        const Position position = positions[row];
        Prediction& prediction = predictions[row] = {};
        prediction.value = unit * checked("value", values(row), -kLargest, position);
        for (size_t pit = 0; pit < pits; ++pit) {
          // A legal move may have minus infinity, and an illegal one anything.
          const float logit = logits(row, pit);
          if (!(logit <= kLargest) && !is_legal(position, int(pit))) continue;
          prediction.logits[pit] = checked("logit", logit, -HUGE_VALF, position);
        }
        if (doubts)
          prediction.log_doubt =
              std::log(unit * checked("doubt", (*doubts)(row), 0, position) + kLeastDoubt);
      }
    });
  }

 private:
  /// With any strides, since outputs are often slices of one tensor.
  template <size_t kDimensions>
  using Floats = nb::ndarray<const float, nb::ndim<kDimensions>, nb::device::cpu>;
  using Outputs = std::tuple<Floats<2>, Floats<1>, std::optional<Floats<1>>>;

  static constexpr float kLargest = std::numeric_limits<float>::max();
  static constexpr float kLeastDoubt = 1e-6F;

  float checked(const char* name, float number, float least, Position position) const {
    if (!(number >= least && number <= kLargest)) refuse(name, number, position);
    return std::min(std::max(number, -kLargestOutput), kLargestOutput);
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
