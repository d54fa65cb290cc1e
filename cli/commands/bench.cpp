#include "agents/naming/agent_spec.h"
#include "cli/commands/commands.h"
#include "cli/dispatch.h"
#include "cli/views/views.h"
#include "models/libtorch.h"
#include "support/system/instruction_set.h"
#include "training/benchmark.h"

namespace kalaha {
namespace {

Model model_to_time(const Invocation& call, const Config& config, const std::string& path) {
  if (path.empty() && config.network.is_gated()) return untrained_gated_model(config);
  if (path.empty() && call.backends.make_learner == nullptr) throw HandOver{"time that network"};
  if (path.empty()) return call.backends.make_learner(config, alone())->untrained_model();
  const AgentSpec spec = parse_model_name(path);
  const Game game = call.game({games_declared_by({spec})});
  const Model& model = model_of(spec, game);
  return game == model.game ? model : with_stones(model, game.stones);
}

}  // namespace

int run_bench(Invocation& call) {
  double seconds = 1;
  std::string path;
  std::vector<std::string> settings;
  call.arguments.option("--time", "TIME", "Time for each stage (1s)", seconds, parse_duration);
  call.arguments.option("--model", "MODEL",
                        "The network to time (an untrained one, as quick.yaml has)", path);
  call.arguments.repeatable("--set", "KEY=VALUE",
                            "Override a key of the default config, such as network.type", settings);
  call.arguments.parse();
  if (call.backends.make_learner == nullptr && can_hand_over(call.backends)) throw HandOver();

  const Config config = parse_config("", "", call.assignments(settings));
  const Model model = model_to_time(call, config, path);
  if (!path.empty() && config.network != default_config().network)
    throw InputError("--model decides the network, so --set cannot");
  const bool is_gated = model.shape.is_gated();
  if (is_compiled_beyond_limit()) {
    warn(
        fmt::format("{} does not hold the searches and the float network, which were compiled for "
                    "newer instructions; ./run builds a program that it holds in full",
                    kInstructionsVariable));
  }
  if (call.backends.make_learner == nullptr && plays_in_libtorch(config, false))
    throw HandOver{"time that network"};
  if (call.backends.make_learner == nullptr)
    note("Training is left out: " + why_no_trainer(call.backends) + ".");
  const Benchmark benchmark(config, model, seconds, call.backends.make_learner);
  Json result = {{"game", to_string(model.game)}, {"instructions", instruction_set().name}};
  const auto report = [&](const char* key, const char* label, std::optional<double> rate) {
    result[key] = rate ? Json(std::llround(*rate)) : Json();
    if (!call.json)
      print_line(fmt::format("  {:<38}{:>15}", label,
                             rate ? with_commas(std::llround(*rate)) : "not measured"));
  };
  if (!call.json) {
    print_line(fmt::format("One thread, a second ({}; {}; {}):", to_string(model.game),
                           to_string(model.shape), instruction_set().name));
  }
  const bool finished = call.finishes([&] {
    report("env_steps", "random moves, batch environment", benchmark.batch_environment());
    report("env_steps_scalar", "random moves, one position at a time",
           benchmark.scalar_environment());
    report("evaluations", "network evaluations, integer",
           is_gated ? std::optional(benchmark.evaluations(*integer_network(model))) : std::nullopt);
    report("evaluations_float", "network evaluations, float",
           benchmark.evaluations(
               *(is_gated ? float_network(model) : network_of(model, Batches::kAsGiven))));
    const Benchmark::SelfPlayRates self_play = benchmark.self_play("tuned");
    report("simulations", "self-play simulations, tuned", self_play.simulations);
    report("evaluations_in_search", "network evaluations within them", self_play.evaluations);
    report("simulations_gumbel", "self-play simulations, gumbel",
           benchmark.self_play("gumbel").simulations);
    report("simulations_puct", "self-play simulations, puct",
           benchmark.self_play("puct").simulations);
    report("train_samples", "training samples", benchmark.training_samples());
  });
  result["finished"] = finished;
  if (call.json) print_json(result);
  return 0;
}

}  // namespace kalaha
