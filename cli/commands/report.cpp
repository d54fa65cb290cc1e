#include "training/reporting/report.h"

#include "cli/commands/commands.h"
#include "cli/json.h"
#include "cli/results_view.h"
#include "training/experiments/gather.h"
#include "training/reporting/results_table.h"
#include "training/storage/run_folder.h"

namespace kalaha {

int run_report(Invocation& call) {
  std::vector<std::string> folders;
  std::string out;
  bool force = false;
  call.arguments.one_or_more("DIR", folders, "Run folders, or sweeps");
  call.arguments.option(
      "--out", "FILE",
      "A .html report, or the results table as .csv, .md or .tex (DIR/report.html "
      "for one folder, ./report.html for several)",
      out);
  call.arguments.flag("--force", force, "Replace a file that is not a report");
  call.arguments.parse();

  if (out.empty()) out = (Path(folders.size() == 1 ? folders[0] : "") / kReportFileName).string();
  const std::string format = Path(out).has_extension()
                                 ? output_format(out, {".html", ".htm", ".csv", ".md", ".tex"})
                                 : ".html";
  const Comparison comparison =
      read_comparison({folders.begin(), folders.end()}, call.pool(), warn);
  throw_if_stopped();
  std::error_code ignored;
  const bool replaces_report =
      std::filesystem::is_regular_file(out, ignored) && is_report(read_file(out, UINT32_MAX));
  check_output_path(out, force || replaces_report);
  write_atomically(out, {render_as(format, comparison)});
  if (call.json) {
    print_json({{"report", out}, {"rows", json_of(results_of(comparison))}});
    return 0;
  }
  if (comparison.runs.size() > 1 || comparison.is_sweep) print_results(results_of(comparison));
  print_line("Wrote " + show(out));
  return 0;
}

}  // namespace kalaha
