#include "cli/commands.h"
#include "cli/json.h"
#include "support/text.h"

namespace kalaha {
namespace {

Model find_model(const Invocation& call, const std::string& source) {
  if (source != "pretrained") return load_model(source);
  return require_pretrained_model(call.game());
}

}  // namespace

int run_export(Invocation& call) {
  std::string source;
  std::string out;
  bool force = false;
  call.arguments.required("MODEL", source,
                          "A model file, a checkpoint, a run folder, or `pretrained`");
  call.arguments.option("--out", "FILE",
                        "Where to write; the extension picks the format: .safetensors", out);
  call.arguments.flag("--force", force, "Replace the file if it exists");
  call.arguments.parse();
  if (out.empty()) throw InputError("--out FILE is required (see kalaha export --help)");
  if (lower(Path(out).extension().string()) != ".safetensors") {
    throw InputError("cannot export to {}: the extension must be .safetensors", quote(out));
  }
  const Model model = find_model(call, source);
  call.game({{carrier_of(model, "the model " + show(source))}});
  check_output_path(out, force);
  const std::string bytes = serialize(model);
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
