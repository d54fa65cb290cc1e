#include "training/reporting/report.h"

#include <nlohmann/json.hpp>

#include "support/formats/web_page.h"
#include "support/text.h"
#include "training/storage/run_folder.h"
#include "training/web_files.h"

namespace kalaha {
namespace {

constexpr uint64_t kMaxMetricsBytes = uint64_t{1} << 30;

std::string embedded_data(const std::vector<ReportedRun>& runs) {
  using Json = nlohmann::ordered_json;
  Json all = Json::array();
  for (const ReportedRun& run : runs) {
    Json rows = Json::array();
    for (const Metrics& row : run.metrics) rows.push_back(to_json(row));
    all.push_back(
        {{"name", printable(run.name)}, {"config", list_settings(run.config)}, {"rows", rows}});
  }
  return all.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace

ReportedRun read_run(const Path& folder) {
  ReportedRun run = {folder.lexically_normal().string(),
                     parse_config(read_run_config(folder), show(folder / kConfigFileName)),
                     {}};
  if (run.name.size() > 1 && run.name.ends_with('/')) run.name.pop_back();
  const Path file = folder / kMetricsFileName;
  if (!path_exists(file)) return run;
  run.metrics = parse_metrics(decode_text(read_file(file, kMaxMetricsBytes)), show(file));
  return run;
}

std::string render_report(const std::vector<ReportedRun>& runs) {
  return bundle_page(web_files(), embedded_data(runs));
}

bool is_report(std::string_view page) {
  return page.substr(0, 400).find(R"(<meta name="generator" content="kalaha report")") !=
         std::string_view::npos;
}

}  // namespace kalaha
