#include "cli/commands/completion.h"

#include "cli/commands/commands.h"
#include "cli/console.h"
#include "support/text/text.h"

namespace kalaha {
namespace {

constexpr std::string_view kAgents = "pretrained random greedy minimax mcts perfect";

/// Options whose value is one of a few words.
std::vector<std::pair<std::string, std::string_view>> option_values() {
  static const std::string presets = join(preset_names(), " ");
  return {{"--rules", presets},
          {"--seat", "first second"},
          {"--openings", "random balanced start"},
          {"--against", kAgents},
          {"--agent", kAgents}};
}

/// Commands whose arguments may be such words, as well as files.
std::vector<std::pair<std::string, std::string_view>> argument_values() {
  return {{"eval", kAgents},    {"tournament", kAgents},  {"play", kAgents},
          {"certify", kAgents}, {"export", "pretrained"}, {"completion", "bash zsh fish"}};
}

/// Where no word fits, the shell goes on to file names.
std::string bash_script(const std::vector<CommandSyntax>& commands) {
  std::vector<std::string> names;
  std::string cases;
  for (const CommandSyntax& command : commands) {
    names.push_back(command.name);
    cases += fmt::format("    {}:*:-*) words='{}' ;;\n", command.name, join(command.options, " "));
  }
  for (const auto& [option, values] : option_values())
    cases += fmt::format("    *:{}:*) words='{}' ;;\n", option, values);
  cases += "    *:--*:* | *:) ;;\n";
  for (const auto& [command, values] : argument_values())
    cases += fmt::format("    {}:*) words='{}' ;;\n", command, values);
  return fmt::format(R"(_kalaha() {{
  local word current=${{COMP_WORDS[COMP_CWORD]}} words=''
  case ${{COMP_WORDS[1]}}:${{COMP_WORDS[COMP_CWORD - 1]}}:$current in
{}  esac
  if ((COMP_CWORD == 1)); then words='{} --help --version'; fi
  COMPREPLY=()
  for word in $words; do
    if [[ $word == "$current"* ]]; then COMPREPLY+=("$word"); fi
  done
}}
complete -o default -F _kalaha kalaha
)",
                     cases, join(names, " "));
}

std::string fish_script(const std::vector<CommandSyntax>& commands) {
  std::string script;
  const auto add = [&](const std::string& command, const std::string& rest) {
    script +=
        fmt::format("complete -c kalaha -n '__fish_seen_subcommand_from {}' {}\n", command, rest);
  };
  for (const CommandSyntax& command : commands) {
    script += fmt::format("complete -c kalaha -f -n __fish_use_subcommand -a {}\n", command.name);
    for (const std::string& option : command.options) {
      std::string rest = "-l " + option.substr(2);
      for (const auto& [name, values] : option_values()) {
        if (name == option) rest += fmt::format(" -r -a '{}'", values);
      }
      add(command.name, rest);
    }
  }
  for (const auto& [command, values] : argument_values())
    add(command, fmt::format("-a '{}'", values));
  return script;
}

}  // namespace

int run_completion(Invocation& call) {
  std::string shell;
  call.arguments.required("SHELL", shell, "bash, zsh or fish");
  call.arguments.parse();
  if (call.json) throw InputError("completion prints a shell script, and has no --json");
  const size_t choice = parse_choice(shell, {"bash", "zsh", "fish"});
  if (choice == 1)
    print_line("autoload -U +X compinit bashcompinit && compinit -i && bashcompinit");
  print_text(choice == 2 ? fish_script(command_syntax()) : bash_script(command_syntax()));
  return 0;
}

}  // namespace kalaha
