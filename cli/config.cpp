#include "cli/commands.h"
#include "cli/json.h"
#include "support/yaml_tree.h"

namespace kalaha {

int run_config(Invocation& call) {
  std::string file;
  std::vector<std::string> settings;
  bool markdown = false;
  call.arguments.optional("CONFIG", file,
                          "A config to check, and to print with every key filled in");
  call.arguments.repeatable("--set", "KEY=VALUE", "Override a key", settings);
  call.arguments.flag("--markdown", markdown, "Print the reference table of all keys instead");
  call.arguments.parse();

  const Config config = parse_config(file.empty() ? "" : read_file(file, kMaxYamlBytes), show(file),
                                     call.assignments(settings), FileChecks::kAll);
  if (call.json) {
    Json object;
    for (const auto& [key, value] : list_settings(config)) {
      const Json typed = Json::parse(value, nullptr, false);
      object[key] = typed.is_discarded() ? Json(value) : typed;
    }
    print_json(object);
  } else {
    print_text(markdown ? config_reference() : to_yaml(config, true));
  }
  return 0;
}

}  // namespace kalaha
