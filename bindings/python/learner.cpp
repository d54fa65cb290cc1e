#include "bindings/python/learner.h"

#include "bindings/python/caller.h"
#include "bindings/python/network.h"
#include "evaluation/result_json.h"

namespace kalaha::python {
namespace {

/// Threads share a batch in parts of about this size. In smaller ones, Python's own time dominates.
constexpr int kPartOfBatch = 2048;

std::vector<float> vector_of(nb::handle array) {
  const auto numbers = nb::cast<Given<float, 1>>(array);
  return {numbers.data(), numbers.data() + numbers.size()};
}

class PythonLearner final : public Learner {
 public:
  /// With the GIL.
  PythonLearner(const Config& config, nb::object learner)
      : config_(config),
        learner_(std::move(learner)),
        device_(nb::cast<std::string>(learner_.attr("device"))),
        is_thread_safe_(nb::cast<bool>(learner_.attr("is_thread_safe"))),
        evaluator_(callback_network(learner_.attr("network"), config.game.rules,
                                    config.network.value, config.network.has_doubt)) {
    if (!nb::cast<bool>(learner_.attr("has_own_weights"))) {
      first_model_ = untrained_gated_model(config);
      return;
    }
    first_model_ = {config.game, config.network, vector_of(learner_.attr("weights")())};
    if (config.network.is_module())
      first_model_.tensors = layout_from(nb::cast<Tensors>(learner_.attr("layout")));
  }
  PythonLearner(const PythonLearner&) = delete;
  PythonLearner& operator=(const PythonLearner&) = delete;
  ~PythonLearner() override {
    const nb::gil_scoped_acquire gil;
    learner_.reset();
  }

  Losses train(LearnerState& state, const Replay& replay, std::span<const double> rates,
               ThreadPool& pool) override {
    Losses losses;
    if (rates.empty()) return losses;
    load(state.model, kLearnerStream);
    in_python(
        [&] { learner_.attr("begin")(copy_of(state.first_moment), copy_of(state.second_moment)); });
    for (const double rate : rates) {
      throw_if_stopped();
      const int parts = find_gradients(replay, state.steps, pool);
      in_python([&] {
        using Four = std::tuple<double, double, double, double>;
        const auto [policy, value, entropy, own] =
            nb::cast<Four>(learner_.attr("step")(parts, rate, ++state.steps));
        losses += {policy, value, entropy, own};
      });
      if (!std::isfinite(losses.policy + losses.value + losses.own)) break;
    }
    in_python([&] {
      const nb::object moments = learner_.attr("end")();
      state.first_moment = vector_of(moments[0]);
      state.second_moment = vector_of(moments[1]);
      state.model.weights = vector_of(learner_.attr("weights")());
    });
    return losses;
  }

  Model untrained_model() const override { return first_model_; }
  size_t weight_count() const override { return first_model_.weights.size(); }
  std::string device() const override { return device_; }
  bool is_in_python() const override { return true; }

  /// There is one module, so the network has these weights only until the next call.
  std::shared_ptr<const Network> evaluator(const Model& model) const override {
    load(model, kSelfPlayStream);
    return evaluator_;
  }

  std::shared_ptr<const Network> player(const Model& model) const override {
    return model.shape.is_gated() ? integer_network(model) : evaluator(model);
  }

 private:
  /// It also seeds PyTorch, so that a resume repeats any dropout or noise.
  void load(const Model& model, uint64_t stream) const {
    const uint64_t seed = Random(uint64_t(config_.seed), {stream, uint64_t(model.games)}).bits();
    check_same_tensors(model, first_model_.tensors);
    in_python([&] { learner_.attr("load")(copy_of(model.weights), seed); });
  }

  /// Returns the number of parts. They are added in order, so no sum depends on the threads.
  int find_gradients(const Replay& replay, int64_t step, ThreadPool& pool) const {
    const int64_t size = config_.learner.batch_size;
    const int parts = is_thread_safe_ ? std::max(1, int(size / kPartOfBatch)) : 1;
    const auto find = [&](int part) {
      const int64_t begin = size * part / parts;
      const std::vector<Sample> samples =
          replay.draw(step * size + begin, int(size * (part + 1) / parts - begin));
      learner_.attr("find_gradient")(part, parts,
                                     arrays_of(config_.game.rules, config_.network.value, samples));
    };
    if (parts == 1) {
      in_python([&] { find(0); });
    } else {
      pool.share(parts, [&](int part) {
        const nb::gil_scoped_acquire gil;  // PyTorch lets go of it while it computes.
        find(part);
      });
    }
    return parts;
  }

  Config config_;
  nb::object learner_;
  std::string device_;
  bool is_thread_safe_;  ///< None of the user's code runs in a step.
  std::shared_ptr<const Network> evaluator_;
  Model first_model_;
};

void check_can_train(const Config& config, UsersCode given) {
  if (!given.has_module) refuse_module(config.network);
  if (!given.has_loss) refuse_own_loss(config);
  if (config.network.is_gated() || config.network.is_module()) return;
  throw InputError(
      "network.type: {} exists only in C++, which the kalaha that ./run builds can train. Here, "
      "write it as a torch.nn.Module, and give it to kalaha.train(config, network=module)",
      config.network.type);
}

}  // namespace

std::unique_ptr<Learner> make_python_learner(const Config& config, nb::handle make,
                                             UsersCode given) {
  check_can_train(config, given);
  const std::string settings = json_line(settings_json(list_settings(config)));
  std::unique_ptr<Learner> learner;
  in_python([&] {
    learner = std::make_unique<PythonLearner>(config, make(settings, wants_gpu(config)));
  });
  const bool is_on_cpu = learner->device() == "cpu";
  if (config.device == Device::kCuda ? !learner->is_on_gpu()
                                     : config.device == Device::kCpu && !is_on_cpu) {
    throw InputError("device: {} was asked for, but {}; use auto", is_on_cpu ? "cuda" : "cpu",
                     given.has_module ? "the module is on " + learner->device()
                                      : "this PyTorch finds no CUDA device");
  }
  // Now, and not when the first checkpoint is needed.
  in_context("a run cannot store this network",
             [&] { check_can_be_stored(learner->untrained_model()); });
  return learner;
}

}  // namespace kalaha::python
