#include "experiments/sweeps/stored_plan.h"

#include <nlohmann/json.hpp>

#include "support/system/line_reader.h"
#include "support/text/numbers.h"
#include "support/text/text.h"

namespace kalaha {

constexpr int kSweepFormat = 2;

std::string stored_form(const SweepPlan& plan) {
  nlohmann::ordered_json rows = nlohmann::ordered_json::array();
  for (const SweepRow& row : plan.rows) {
    rows.push_back({{"name", row.name},
                    {"folder", row.folder},
                    {"config", row.config_name},
                    {"settings", row.settings},
                    {"yaml", to_yaml(row.config)},
                    {"contents", row.contents.value_or(Contents())}});
  }
  const nlohmann::ordered_json json = {
      {"format_version", kSweepFormat}, {"seeds", plan.seeds}, {"rows", rows}};
  return json.dump(1) + "\n";
}

SweepPlan read_plan(const Path& folder) {
  const std::string text = read_file(folder / kSweepFileName, kMaxTextBytes);
  return in_context(show(folder / kSweepFileName), [&] { return parse_stored_plan(text); });
}

Path run_path(const Path& sweep, const SweepRow& row, int run) {
  return sweep / row.folder / fmt::format("seed-{}", row.config.seed + run);
}

Path fresh_run_path(const Path& sweep, const SweepRow& row, int run) {
  Path path = run_path(sweep, row, run);
  for (const Path& folder : {sweep, path.parent_path(), path}) look_afresh(folder);
  return path;
}

Config run_config(const SweepRow& row, int run) {
  Config config = row.config;
  config.seed += run;
  return config;
}

bool holds_sweep(const Path& folder) { return path_exists(folder / kSweepFileName); }

SweepPlan parse_stored_plan(std::string_view text) {
  try {
    const auto json = nlohmann::json::parse(text);
    if (json.at("format_version") > kSweepFormat)
      throw InputError("it has a later format, and needs a newer kalaha");
    SweepPlan plan = {{}, parse_int(json.at("seeds").dump(), 1, kMostSweepRuns)};
    for (const auto& stored : json.at("rows")) {
      const auto text_of = [&](const char* name) { return stored.at(name).get<std::string>(); };
      SweepRow& row = plan.rows.emplace_back(
          SweepRow{printable(text_of("name")), printable(text_of("config")), stored.at("settings"),
                   parse_config(text_of("yaml"), "a row's config"), text_of("folder")});
      if (stored.contains("contents")) row.contents = stored.at("contents").get<Contents>();
      const bool is_inside =
          !row.folder.empty() && row.folder[0] != '.' && row.folder.find('/') == std::string::npos;
      if (!is_inside || row.config.seed > INT64_MAX - (plan.seeds - 1))
        throw InputError("it is damaged, at the row {}", quote(row.name));
    }
    if (plan.rows.empty() || plan.runs() > kMostSweepRuns)
      throw InputError("it is damaged, since it has {} runs", plan.runs());
    return plan;
  } catch (const nlohmann::json::exception&) {
    throw InputError("it is damaged");
  }
}

}  // namespace kalaha
