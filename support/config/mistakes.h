// Gathers the mistakes in what a user wrote, so that they are reported together.
#pragma once

#include <functional>
#include <set>
#include <string>
#include <vector>

#include "support/error.h"
#include "support/text/text.h"

namespace kalaha {

class Mistakes {
 public:
  /// Keeps each line of `causes` behind `place`. One that turns up in several places is kept once.
  void add(const std::string& place, std::string_view causes) {
    for (const std::string_view cause : words(causes, "\n")) {
      if (causes_.emplace(cause).second)
        lines_.push_back(fmt::format("{}{}{}", place, place.empty() ? "" : ": ", cause));
    }
  }

  /// Runs `check`, and adds its InputError if it throws one.
  void attempt(const std::string& place, const std::function<void()>& check) {
    try {
      check();
    } catch (const InputError& error) {
      add(place, error.what());
    }
  }

  /// Throws one InputError with a line for each mistake so far, if there was any.
  void finish() const {
    if (!lines_.empty()) throw InputError("{}", join(lines_, "\n"));
  }

 private:
  std::set<std::string> causes_;
  std::vector<std::string> lines_;
};

}  // namespace kalaha
