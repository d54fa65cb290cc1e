#include "experiments/report.h"

#include <nlohmann/json.hpp>

#include "evaluation/result_json.h"
#include "experiments/results/results_table.h"
#include "experiments/web_files.h"
#include "support/formats/web_page.h"
#include "support/mapped.h"
#include "support/text/numbers.h"
#include "support/text/text.h"

namespace kalaha {

static std::string hardware_text(const Hardware& hardware) {
  const auto& [processor, device, threads] = hardware;
  if (processor.empty()) return "not known";
  return fmt::format("{}; {}, {}", processor, device, counted(threads, "thread"));
}

std::string render_report(const Comparison& comparison) {
  const Results results = results_of(comparison);
  const ResultsTable table = table_of(results);
  Json data = {{"runs", Json::array()},
               {"groups", Json::array()},
               {"results", {{"cells", table.cells}, {"notes", table.notes}}},
               {"basis", to_string(results.basis)}};
  for (const ReportedRun& run : comparison.runs) {
    data["runs"].push_back(
        {{"name", printable(run.name)},
         {"config", list_settings(run.config)},
         {"rows", mapped(run.metrics, [](const Metrics& row) { return to_json(row); })},
         {"game", to_string(run.config.game)},
         {"suite", {{"positions", run.suite.positions}, {"checksum", run.suite.checksum}}},
         {"endgames", describe_endgames(run.config.game, run.suite.reach)},
         {"opponent", reference_label(run.config)},
         {"hardware", mapped(run.provenance.hardware, hardware_text)},
         {"hasEnded", run.status != Ending::kUnfinished && run.judgement.failure.empty()},
         {"warnings", run.warnings}});
  }
  for (const ResultRow& row : results.rows) {
    const std::optional<Estimate>& lead = row.lead(results.basis).mean;
    const double good = results.basis == Basis::kSuite ? -1 : 1;
    data["groups"].push_back({{"name", row.group.name},
                              {"runs", row.group.runs},
                              {"merit", lead ? Json(good * lead->value) : Json()}});
  }
  return bundle_page(web_files(), data.dump(-1, ' ', false, Json::error_handler_t::replace));
}

std::string report_on_run(const Path& folder, const RunState& state) {
  const std::string name = weakly_canonical(folder).filename().string();
  ReportedRun run =
      assess_run(name, folder, state.config, parse_metrics(state.metrics, "the checkpoint"));
  run.parameters = state.learner.model.weights.size();
  return render_report(group_by_seed({run}));
}

/// Whether `page` starts as `render_report`'s pages do, so that replacing it loses nothing.
static bool is_report(std::string_view page) {
  return page.substr(0, 400).find(R"(<meta name="generator" content="kalaha report")") !=
         std::string_view::npos;
}

std::string render_as(std::string_view extension, const Comparison& comparison) {
  if (extension == ".csv") return csv_of(results_of(comparison));
  if (extension == ".md") return markdown_of(table_of(results_of(comparison)));
  if (extension == ".tex") return latex_of(table_of(results_of(comparison)));
  return render_report(comparison);
}

std::string report_format(const Path& file) {
  return file.has_extension() ? output_format(file, {".html", ".htm", ".csv", ".md", ".tex"})
                              : ".html";
}

void write_report(const Path& file, std::string_view format, const Comparison& comparison,
                  bool may_replace) {
  std::error_code ignored;
  check_output_path(file, may_replace || (is_regular_file(file, ignored) &&
                                          is_report(read_file(file, UINT32_MAX))));
  write_atomically(file, {render_as(format, comparison)});
}

}  // namespace kalaha
