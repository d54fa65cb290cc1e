#include "experiments/report.h"

#include "cli/commands/commands.h"
#include "cli/views/views.h"
#include "experiments/gather.h"
#include "experiments/results/results_table.h"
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

  const bool is_named = !out.empty();
  if (!is_named) out = (Path(folders.size() == 1 ? folders[0] : "") / kReportFileName).string();
  const std::string format = report_format(out);
  const Comparison comparison =
      read_comparison({folders.begin(), folders.end()}, call.pool(), warn);
  throw_if_stopped();
  // Results that are printed need no file, as in a folder that can only be read.
  const bool is_printed = call.json || comparison.runs.size() > 1 || comparison.is_sweep;
  bool is_written = true;
  try {
    write_report(out, format, comparison, force);
  } catch (const std::runtime_error& error) {
    if (is_named || !is_printed) throw;
    warn(fmt::format("the charts are not written: {}; --out names another place for them",
                     error.what()));
    is_written = false;
  }
  if (call.json) {
    print_json(
        {{"report", is_written ? Json(out) : Json()}, {"rows", json_of(results_of(comparison))}});
    return 0;
  }
  if (is_printed) print_results(results_of(comparison));
  if (is_written) print_line("Wrote " + show(out));
  return 0;
}

}  // namespace kalaha
