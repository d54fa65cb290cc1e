#include "models/export/export.h"

#include "cli/commands/commands.h"
#include "cli/json.h"
#include "support/text.h"

namespace kalaha {
namespace {

constexpr std::string_view kExtensions = ".safetensors, .onnx or .html";

/// A run is known by its folder, as every run's model file has the same name.
std::string name_of(const std::string& source) {
  std::error_code ignored;
  Path path = weakly_canonical(absolute(Path(source)), ignored);
  if (path.filename() == kModelFileName) path = path.parent_path();
  return (is_folder(path) ? path.filename() : path.stem()).string();
}

/// `stones` becomes the model's own count, and it still knows those that it knew.
Model starting_with(const Model& model, int stones) {
  std::vector<int> others = known_stones(model.game, model.shape);
  return std::erase(others, stones) > 0 ? with_stones(model, stones, others) : model;
}

}  // namespace

int run_export(Invocation& call) {
  std::string source;
  std::string out;
  std::string name;
  bool force = false;
  call.arguments.required("MODEL", source,
                          "A model file, a checkpoint, a run folder, or `pretrained`");
  call.arguments.option(
      "--out", "FILE",
      fmt::format("Where to write; the extension picks the format: {}", kExtensions), out);
  call.arguments.option("--name", "NAME", "What the web page calls the model", name);
  call.arguments.flag("--force", force, "Replace the file if it exists");
  call.arguments.parse();
  if (out.empty()) throw InputError("--out FILE is required (see kalaha export --help)");
  const std::string extension = lower(Path(out).extension().string());
  if (extension != ".safetensors" && extension != ".onnx" && extension != ".html") {
    throw InputError("cannot export to {}: the extension must be {}", quote(out), kExtensions);
  }
  const bool shipped = source == "pretrained";
  const Model found = shipped ? require_pretrained_model(call.game()) : load_model(source);
  const Game game = call.game({{carrier_of(found, "the model " + show(source))}});
  const Model model = starting_with(found, game.stones);
  check_output_path(out, force);
  if (name.empty() && !shipped) name = name_of(source);

  const std::string bytes = extension == ".onnx"   ? to_onnx(model)
                            : extension == ".html" ? to_game_page(model, name)
                                                   : serialize(model);
  write_atomically(out, {bytes});
  if (call.json) {
    print_json({{"model", out}, {"game", to_string(model.game)}, {"bytes", bytes.size()}});
  } else {
    print_line(fmt::format("Wrote {} ({}, {})", show(out), to_string(model.game),
                           format_size(bytes.size())));
  }
  return 0;
}

}  // namespace kalaha
