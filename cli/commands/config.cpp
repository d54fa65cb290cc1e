#include "cli/commands/commands.h"
#include "cli/config_files.h"
#include "cli/views/views.h"
#include "support/config/yaml_tree.h"
#include "support/text/text.h"

namespace kalaha {

std::string read_config_file(const std::string& path) {
  if (path_exists(path) && !is_folder(path)) return read_file(path, kMaxYamlBytes);
  std::vector<std::string> names;
  for (const auto& [file, text] : config_files()) {
    names.push_back(Path(file).stem().string());
    if (path != names.back() && path != file && path != "configs/" + std::string(file)) continue;
    note(fmt::format("There is no file {}, so this is the shipped {}.", show(path), file));
    return std::string(text);
  }
  try {
    return read_file(path, kMaxYamlBytes);
  } catch (const InputError& error) {
    throw InputError("{} (the shipped configs are {})", error.what(), join(names, ", "));
  }
}

int run_config(Invocation& call) {
  std::string file;
  std::vector<std::string> settings;
  bool markdown = false;
  call.arguments.optional("CONFIG", file,
                          "A config to check, and to print with every key filled in");
  call.arguments.repeatable("--set", "KEY=VALUE", "Override a key", settings);
  call.arguments.flag("--markdown", markdown, "Print the reference table of all keys instead");
  call.arguments.parse();
  if (markdown && call.json) throw InputError("give --markdown or --json, not both");

  const Config config = parse_config(file.empty() ? "" : read_config_file(file), show(file),
                                     call.assignments(settings), FileChecks::kAll);
  if (call.json) {
    print_json(settings_json(list_settings(config)));
  } else {
    print_text(markdown ? config_reference() : to_yaml(config, true));
  }
  return 0;
}

}  // namespace kalaha
