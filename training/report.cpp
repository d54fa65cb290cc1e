#include "training/report.h"

#include <nlohmann/json.hpp>

#include "support/text.h"
#include "support/web_page.h"
#include "training/metrics.h"
#include "training/run_folder.h"
#include "training/web_files.h"

namespace kalaha {
namespace {

constexpr uint64_t kMaxMetricsBytes = uint64_t{1} << 30;

std::string embedded_data(const std::vector<ReportedRun>& runs) {
  std::vector<std::string> objects;
  for (const ReportedRun& run : runs) {
    std::string rows = run.metrics;
    std::replace(rows.begin(), rows.end(), '\n', ',');
    if (!rows.empty()) rows.pop_back();
    objects.push_back(fmt::format(
        R"({{"name":{},"config":{},"rows":[{}]}})", nlohmann::json(printable(run.name)).dump(),
        nlohmann::json(list_settings(run.config))
            .dump(-1, ' ', false, nlohmann::json::error_handler_t::replace),
        rows));
  }
  return "[" + join(objects, ",") + "]";
}

}  // namespace

ReportedRun read_run(const Path& folder) {
  ReportedRun run = {folder.lexically_normal().string(),
                     parse_config(read_run_config(folder), show(folder / kConfigFileName)), ""};
  if (run.name.size() > 1 && run.name.ends_with('/')) run.name.pop_back();
  const Path file = folder / kMetricsFileName;
  if (!path_exists(file)) return run;
  for (const Metrics& row :
       parse_metrics(decode_text(read_file(file, kMaxMetricsBytes)), show(file))) {
    run.metrics += to_json_line(row);
  }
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
