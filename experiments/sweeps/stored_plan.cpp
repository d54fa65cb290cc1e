#include "experiments/sweeps/stored_plan.h"

#include "support/formats/json_file.h"
#include "support/mapped.h"
#include "support/system/line_reader.h"
#include "support/text/numbers.h"
#include "support/text/text.h"

namespace kalaha {

constexpr int kSweepFormat = 2;

void write_plan(const Path& folder, const SweepPlan& plan) {
  const auto stored = [](const SweepRow& row) -> nlohmann::ordered_json {
    return {{"name", row.name},
            {"folder", row.folder},
            {"config", row.config_name},
            {"settings", row.settings},
            {"yaml", to_yaml(row.config)},
            {"contents", row.contents.value_or(Contents())}};
  };
  write_json_file(folder / kSweepFileName, kSweepFormat,
                  {{"seeds", plan.seeds}, {"rows", mapped(plan.rows, stored)}});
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

SweepPlan read_plan(const Path& folder) {
  const auto read = [](const nlohmann::json& json) {
    SweepPlan plan = {{}, parse_int(json.at("seeds").dump(), 1, kMostSweepRuns)};
    for (const auto& stored : json.at("rows")) {
      const auto text_of = [&](const char* name) { return stored.at(name).get<std::string>(); };
      SweepRow& row = plan.rows.emplace_back(
          SweepRow{printable(text_of("name")), printable(text_of("config")), stored.at("settings"),
                   parse_stored_config(text_of("yaml"), "a row's config"), text_of("folder")});
      if (stored.contains("contents")) row.contents = stored.at("contents").get<Contents>();
      const bool is_inside =
          !row.folder.empty() && row.folder[0] != '.' && row.folder.find('/') == std::string::npos;
      if (!is_inside || row.config.seed > INT64_MAX - (plan.seeds - 1))
        throw InputError("it is damaged, at the row {}", quote(row.name));
    }
    if (plan.rows.empty() || plan.runs() > kMostSweepRuns)
      throw InputError("it is damaged, since it has {} runs", plan.runs());
    return plan;
  };
  const Path file = folder / kSweepFileName;
  if (const auto plan = read_json_file(file, kSweepFormat, read, kMaxTextBytes)) return *plan;
  throw InputError("{}: it is damaged", show(file));
}

}  // namespace kalaha
