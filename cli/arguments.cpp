#include "cli/arguments.h"

#include <CLI/CLI.hpp>

#include "cli/console.h"
#include "support/system/files.h"
#include "support/text/text.h"

namespace kalaha {

/// `--set a=1 b=2` is `--set a=1 --set b=2`, unless there is a file named `b=2`.
static std::vector<std::string> with_set_repeated(const std::vector<std::string>& typed) {
  std::vector<std::string> all;
  for (const std::string& word : typed) {
    const bool follows_a_value = all.size() >= 2 && all[all.size() - 2] == "--set";
    if (follows_a_value && !word.starts_with('-') && word.find('=') != std::string::npos &&
        !path_exists(word))
      all.emplace_back("--set");
    all.push_back(word);
  }
  return all;
}

struct Arguments::Parser {
  CLI::App app;
  std::vector<std::string> words;
  std::string examples;
  std::vector<std::string> repeatable;
  bool declare_only = false;
};

Arguments::Arguments(const std::string& command, const std::string& summary,
                     const std::string& examples, std::vector<std::string> words)
    : parser_(std::make_unique<Parser>()) {
  parser_->app.name("kalaha " + command)->description(summary);
  parser_->words = std::move(words);
  parser_->examples = examples;
}

Arguments::~Arguments() = default;

void Arguments::required(const std::string& name, std::string& value, const std::string& help) {
  parser_->app.add_option(name, value, help)->type_name("")->required();
}

void Arguments::optional(const std::string& name, std::string& value, const std::string& help) {
  parser_->app.add_option(name, value, help)->type_name("");
}

void Arguments::one_or_more(const std::string& name, std::vector<std::string>& values,
                            const std::string& help) {
  parser_->app.add_option(name, values, help)->type_name("")->required();
}

void Arguments::flag(const std::string& name, bool& value, const std::string& help) {
  parser_->app.add_flag(name, value, help);
}

void Arguments::option(const std::string& name, const std::string& placeholder,
                       const std::string& help, std::function<void(const std::string&)> read) {
  const auto read_in_context = [name, read = std::move(read)](const std::string& text) {
    in_context(name, [&] { read(text); });
  };
  parser_->app.add_option_function<std::string>(name, read_in_context, help)
      ->type_name(placeholder);
}

void Arguments::option(const std::string& name, const std::string& placeholder,
                       const std::string& help, std::string& value) {
  option(name, placeholder, help, [&value](const std::string& text) {
    if (text.empty()) throw InputError("it may not be empty");
    value = text;
  });
}

void Arguments::repeatable(const std::string& name, const std::string& placeholder,
                           const std::string& help, std::vector<std::string>& values) {
  parser_->repeatable.push_back(name);
  const auto add = [&values](const std::string& text) { values.push_back(text); };
  parser_->app
      .add_option_function<std::string>(name, add,
                                        fmt::format("{}; repeat {} for more", help, name))
      ->type_name(placeholder)
      ->trigger_on_parse();
}

void Arguments::declare_only() { parser_->declare_only = true; }

std::vector<std::string> Arguments::option_names() const {
  std::vector<std::string> names;
  for (const CLI::Option* option : parser_->app.get_options()) {
    for (const std::string& name : option->get_lnames()) names.push_back("--" + name);
  }
  return names;
}

void Arguments::parse() {
  if (parser_->declare_only) throw HelpShown();
  std::vector<std::string> reversed = with_set_repeated(parser_->words);
  std::ranges::reverse(reversed);
  try {
    parser_->app.parse(reversed);
  } catch (const CLI::CallForHelp&) {
    print_line(fmt::format("{}\n\nExamples:", trim(parser_->app.help())));
    for (const std::string_view example : words(parser_->examples, "\n"))
      print_line(fmt::format("  kalaha {}", example));
    throw HelpShown();
  } catch (const CLI::ParseError& error) {
    std::string message = printable(error.what());
    const std::string prefix = parser_->app.get_name() + ": ";
    if (message.starts_with(prefix)) message.erase(0, prefix.size());
    const bool has_extras = dynamic_cast<const CLI::ExtrasError*>(&error) != nullptr;
    for (const std::string& name : parser_->repeatable) {
      if (has_extras && std::ranges::count(parser_->words, name) > 0)
        message += fmt::format("; repeat {} for each of its values", name);
    }
    throw InputError("{} (see {} --help)", message, parser_->app.get_name());
  }
}

}  // namespace kalaha
