// A sweep as users ask for it, on the command line or in a YAML file.
#pragma once

#include <string>
#include <vector>

namespace kalaha {

constexpr int kMostSweepRuns = 10'000;

struct GivenSetting {
  std::string key;
  std::string value;
  std::string place;  ///< Where it was given, for messages.
};
using GivenSettings = std::vector<GivenSetting>;

/// Its rows are each config, with each case, with each value of each varied key.
struct SweepRequest {
  std::vector<std::string> configs;  ///< None stands for the defaults.
  GivenSettings set;  ///< For all runs, unless a case or a varied key says otherwise.
  std::vector<GivenSettings> cases;  ///< Settings that change together.
  std::vector<GivenSettings> vary;   ///< Each is one key's values.
  int seeds = 3;
  int jobs = 0;  ///< Runs at once; 0 for auto.
  std::string out;
};

/// `KEY=VALUE`, and `KEY=A,B`. Values are as in a YAML list. Both throw InputError.
GivenSetting parse_setting(std::string_view text, const std::string& place);
GivenSettings parse_varied(std::string_view text, const std::string& place);

/// Whether it has a key that only a sweep has, and so is no config.
bool is_sweep_file(std::string_view bytes, const std::string& file_name);
/// Throws one InputError with all mistakes in its form. `plan_sweep` checks the keys and values.
SweepRequest parse_sweep_file(std::string_view bytes, const std::string& file_name);

/// Adds settings that win over what the request says of their keys, as a command line over a file.
void override_with(SweepRequest& request, const GivenSettings& set,
                   const std::vector<GivenSettings>& vary);

}  // namespace kalaha
