#include "models/export/export.h"

#include "agents/naming/agent_spec.h"
#include "cli/commands/commands.h"
#include "cli/views/views.h"
#include "support/text/text.h"
#include "training/reporting/samples.h"

namespace kalaha {
namespace {

/// A run is known by its folder, as every run's model file has the same name.
std::string name_of(const Path& source) {
  std::error_code ignored;
  Path path = weakly_canonical(absolute(source), ignored);
  if (path.filename() == kModelFileName) path = path.parent_path();
  return (is_folder(path) ? path.filename() : path.stem()).string();
}

/// The levels play with the small shipped models. Unless rules are named, the page has all of them.
std::vector<Model> models_for_page(AgentSpec spec, const Game& game, const GameOptions& options) {
  spec.level = 1;
  std::vector<Model> models = {model_to_play(spec, game)};
  if (spec.model || options.switches) return models;
  for (const Rules& rules : pretrained_rules()) {
    if (rules != game.rules) models.push_back(model_to_play(spec, {rules}));
  }
  return models;
}

nlohmann::json levels_for_page() {
  nlohmann::json levels;
  for (const Level& level : kLevels)
    levels.push_back(
        {{"gift", level.gift}, {"slip", level.slip}, {"simulations", level.simulations}});
  return levels;
}

int export_samples(const Invocation& call, const Path& source, const std::string& out, bool force) {
  check_output_path(out, force);
  const RunState state = state_to_look_at(source);
  const Game game = call.game({{{"the run " + show(source), state.config.game}}});
  const int64_t count = write_samples(state, out);
  if (call.json) {
    print_json({{"replay", out}, {"game", to_string(game)}, {"samples", count}});
  } else {
    print_line(
        fmt::format("Wrote {} ({}, {} samples)", show(out), to_string(game), with_commas(count)));
  }
  return 0;
}

}  // namespace

int run_export(Invocation& call) {
  std::string source;
  std::string out;
  std::string name;
  bool half = false;
  bool force = false;
  call.arguments.required("MODEL", source,
                          "A model file, a checkpoint, a run folder, or `pretrained`");
  call.arguments.option("--out", "FILE",
                        "Where to write; the extension picks the format: .safetensors, .onnx, "
                        ".html, or .csv for a run's samples",
                        out);
  call.arguments.option("--name", "NAME", "What the web page calls the model", name);
  call.arguments.flag("--half", half,
                      "Round a .safetensors file's weights to 16 bits, which halves it");
  call.arguments.flag("--force", force, "Replace the file if it exists");
  call.arguments.parse();
  if (out.empty()) throw InputError("--out FILE is required (see kalaha export --help)");
  const std::string extension = output_format(out, {".safetensors", ".onnx", ".html", ".csv"});
  if (half && extension != ".safetensors") throw InputError("--half is for .safetensors files");
  if (extension == ".csv") return export_samples(call, source, out, force);
  const AgentSpec spec = in_context("cannot export", [&] { return parse_model_name(source); });
  // The notices wait until it is clear that there will be a file.
  const Game game = choose_game(call.game_options, games_declared_by({spec}), ignore_notice);
  const bool is_page = extension == ".html";
  const std::vector<Model> models =
      is_page ? models_for_page(spec, game, call.game_options)
              : std::vector{starting_with(model_of(spec, game), game.stones)};
  const Model& model = models[0];
  if (name.empty() && spec.model) name = name_of(spec.path);
  const std::string bytes = is_page ? to_game_page(models, name, game.stones, levels_for_page())
                            : extension == ".onnx" ? to_onnx(model)
                            : half                 ? serialize_in_halves(model)
                                                   : serialize(model);
  check_output_path(out, force);
  choose_game(exactly(game), {game_declared_by(model, "the model " + show(source))}, warn);
  if (spec.keys.size() > spec.keys.count("size"))
    warn(fmt::format("the keys in {} are an agent's, and are not exported", quote(source)));
  write_atomically(out, {bytes});
  if (call.json) {
    print_json({{"model", out}, {"game", to_string(game)}, {"bytes", bytes.size()}});
  } else {
    const std::string others =
        models.size() > 1 ? fmt::format(" and {} other sets of rules", models.size() - 1) : "";
    print_line(fmt::format("Wrote {} ({}{}, {})", show(out), to_string(game), others,
                           format_size(bytes.size())));
  }
  return 0;
}

}  // namespace kalaha
