#include "cli/arguments.h"

#include <CLI/CLI.hpp>

#include "cli/console.h"
#include "support/numbers.h"
#include "support/text.h"

namespace kalaha {

struct Arguments::Parser {
  CLI::App app;
  std::vector<std::string> words;
  std::string examples;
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
  parser_->app.add_option(name, values, help)->type_name(placeholder)->allow_extra_args(false);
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
  std::vector<std::string> reversed(parser_->words.rbegin(), parser_->words.rend());
  try {
    parser_->app.parse(reversed);
  } catch (const CLI::CallForHelp&) {
    print_line(fmt::format("{}\n\nExamples:", trim(parser_->app.help())));
    for (const std::string_view example : words(parser_->examples, "\n"))
      print_line(fmt::format("  kalaha {}", example));
    throw HelpShown();
  } catch (const CLI::ParseError& error) {
    throw InputError("{} (see {} --help)", printable(error.what()), parser_->app.get_name());
  }
}

}  // namespace kalaha
