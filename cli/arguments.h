// A command's options. Only arguments.cpp includes CLI11, which is slow to compile.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "support/text/numbers.h"

namespace kalaha {

/// The reader of an option that is a whole number.
inline auto between(int low, int high) {
  return [=](std::string_view text) { return parse_int(text, low, high); };
}

/// Thrown by `parse` after it has answered `--help`.
struct HelpShown {};

class Arguments {
 public:
  Arguments(const std::string& command, const std::string& summary, const std::string& examples,
            std::vector<std::string> words);
  ~Arguments();

  void required(const std::string& name, std::string& value, const std::string& help);
  /// `value` keeps what it holds if the argument is left out.
  void optional(const std::string& name, std::string& value, const std::string& help);
  void one_or_more(const std::string& name, std::vector<std::string>& values,
                   const std::string& help);

  void flag(const std::string& name, bool& value, const std::string& help);
  /// `read` may throw InputError, which then names the option.
  void option(const std::string& name, const std::string& placeholder, const std::string& help,
              std::function<void(const std::string&)> read);
  void option(const std::string& name, const std::string& placeholder, const std::string& help,
              std::string& value);
  /// Sets `value` to what `reader` makes of the text.
  template <class Value, class Reader>
  void option(const std::string& name, const std::string& placeholder, const std::string& help,
              Value& value, Reader reader) {
    option(name, placeholder, help,
           [&value, reader](const std::string& text) { value = reader(text); });
  }
  void repeatable(const std::string& name, const std::string& placeholder, const std::string& help,
                  std::vector<std::string>& values);

  /// Throws InputError for bad usage.
  void parse();

  /// Makes `parse` throw HelpShown at once and in silence, for a caller that wants only the names.
  void declare_only();
  std::vector<std::string> option_names() const;

 private:
  struct Parser;
  std::unique_ptr<Parser> parser_;
};

}  // namespace kalaha
