#include "cli/commands/commands.h"
#include "cli/views/views.h"
#include "training/config_file.h"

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
  if (markdown && call.json) throw InputError("give --markdown or --json, not both");

  const Config config = parse_config(file.empty() ? "" : read_config_file(file, note), show(file),
                                     call.assignments(settings), FileChecks::kAll);
  if (call.json) {
    print_json(settings_json(list_settings(config)));
  } else {
    print_text(markdown ? config_reference() : to_yaml(config, true));
  }
  return 0;
}

}  // namespace kalaha
