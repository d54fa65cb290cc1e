#include "agents/agent_spec.h"
#include "cli/commands/commands.h"
#include "cli/dispatch.h"
#include "cli/json.h"
#include "support/instruction_set.h"
#include "training/reporting/benchmark.h"

namespace kalaha {
namespace {

Model model_to_time(const Invocation& call, const std::string& path) {
  if (path.empty())
    return initial_model(call.game(), default_config().network, Random(call.seed()));
  const AgentSpec spec = parse_model_name(path);
  const Game game = call.game({carriers_of({spec})});
  const Model& model = model_of(spec, game);
  return game == model.game ? model : with_stones(model, game.stones);
}

}  // namespace

int run_bench(Invocation& call) {
  double seconds = 1;
  std::string path;
  call.arguments.option("--time", "TIME", "Time for each stage (1s)",
                        [&](const std::string& text) { seconds = parse_duration(text); });
  call.arguments.option("--model", "MODEL",
                        "The network to time (an untrained one, as quick.yaml has)", path);
  call.arguments.parse();
  if (call.backends.make_learner == nullptr && trainer_is_installed()) throw HandOver();

  const Model model = model_to_time(call, path);
  if (is_compiled_beyond_limit()) {
    warn(
        fmt::format("{} does not hold the searches and the float network, which were compiled for "
                    "newer instructions; ./run builds a program that it holds in full",
                    kInstructionsVariable));
  }
  if (call.backends.make_learner == nullptr)
    note("Training is left out: " + why_no_trainer() + ".");
  const Benchmark benchmark(parse_config("", "", call.assignments()), model, seconds);
  Json result = {{"game", to_string(model.game)},
                 {"instructions", instruction_set().name},
                 {"instruction_set", integer_instruction_set()}};
  const auto report = [&](const char* key, const char* label, std::optional<double> rate) {
    result[key] = rate ? Json(std::llround(*rate)) : Json();
    if (!call.json)
      print_line(fmt::format("  {:<38}{:>15}", label,
                             rate ? with_commas(std::llround(*rate)) : "not measured"));
  };
  if (!call.json) {
    print_line(fmt::format("One thread, a second ({}; {} blocks of {}; {}):", to_string(model.game),
                           model.shape.blocks, model.shape.width, instruction_set().name));
  }
  const bool finished = call.finishes([&] {
    report("env_steps", "random moves, batch environment", benchmark.batch_environment());
    report("env_steps_scalar", "random moves, one position at a time",
           benchmark.scalar_environment());
    report("evaluations", "network evaluations, integer",
           benchmark.evaluations(*integer_network(model)));
    report("evaluations_float", "network evaluations, float",
           benchmark.evaluations(*float_network(model)));
    const Benchmark::SelfPlayRates self_play = benchmark.self_play("tuned");
    report("simulations", "self-play simulations, tuned", self_play.simulations);
    report("evaluations_in_search", "network evaluations within them", self_play.evaluations);
    report("simulations_gumbel", "self-play simulations, gumbel",
           benchmark.self_play("gumbel").simulations);
    report("simulations_puct", "self-play simulations, puct",
           benchmark.self_play("puct").simulations);
    report("train_samples", "training samples",
           call.backends.make_learner != nullptr
               ? std::optional(benchmark.training_samples(call.backends.make_learner))
               : std::nullopt);
  });
  result["finished"] = finished;
  if (call.json) print_json(result);
  return 0;
}

}  // namespace kalaha
