#include "training/report.h"

#include <nlohmann/json.hpp>

#include "support/text.h"
#include "training/metrics.h"
#include "training/run_folder.h"
#include "training/web_files.h"

namespace kalaha {
namespace {

constexpr uint64_t kMaxMetricsBytes = uint64_t{1} << 30;

/// The page's sources that end in `extension`, one after another.
std::string sources(std::string_view extension) {
  std::string text;
  for (const auto& [name, bytes] : web_files()) {
    if (name.ends_with(extension)) text += bytes;
  }
  return text;
}

/// The modules are joined into one script, in which their imports have nothing left to do.
std::string bundled_script() {
  const std::string modules = sources(".js");
  std::string script;
  for (const std::string_view line : split(modules, "\n")) {
    if (!line.starts_with("import ")) script.append(line).append("\n");
  }
  return script;
}

/// JSON that cannot end the script element that holds it.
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
  std::string safe;
  for (const char c : "[" + join(objects, ",") + "]")
    safe += c == '<' ? "\\u003c" : std::string(1, c);
  return safe;
}

void fill(std::string& page, std::string_view marker, const std::string& content) {
  page.replace(page.find(marker), marker.size(), content);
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
  std::string page = sources(".html");
  fill(page, "/*STYLE*/", sources(".css"));
  fill(page, "/*SCRIPT*/", bundled_script());
  fill(page, "/*DATA*/",
       embedded_data(runs));  // Last, so that nothing in it is taken for a marker.
  return page;
}

bool is_report(std::string_view page) {
  return page.substr(0, 400).find(R"(<meta name="generator" content="kalaha report")") !=
         std::string_view::npos;
}

}  // namespace kalaha
