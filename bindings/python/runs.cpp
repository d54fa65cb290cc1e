// Runs as they lie in their folders, and reports on them.
#include "bindings/python/caller.h"
#include "bindings/python/entrant.h"
#include "evaluation/result_json.h"
#include "experiments/gather.h"
#include "experiments/report.h"
#include "experiments/results/results_table.h"
#include "support/mapped.h"
#include "training/storage/run_folder.h"

namespace kalaha::python {
namespace {

/// Its config as YAML, its metrics as JSON, and whether it has reached its limit.
std::tuple<std::string, std::string, bool> look_at_run(const Path& folder) {
  ReportedRun run;
  run_here([&] { run = read_run(folder, ignore_notice); });
  return {to_yaml(run.config),
          json_line(mapped(run.metrics, [](const Metrics& line) { return to_json(line); })),
          run.status != Ending::kUnfinished && run.judgement.failure.empty()};
}

/// The first and the last of those, as a resume sees them.
std::pair<std::string, bool> look_at_checkpoint(const Path& folder) {
  const std::string yaml = read_run_config(folder);
  const std::optional<RunState> saved = newest_checkpoint(folder);
  return {to_yaml(config_of_run(folder, yaml, saved ? &saved->config : nullptr, ignore_notice)),
          saved && saved->progress.finished};
}

/// The rows of the results table as JSON, the table in Markdown, and the page.
std::tuple<std::string, std::string, std::string> report(const std::vector<Path>& folders,
                                                         const std::optional<Path>& out,
                                                         bool may_replace, const Limits& limits) {
  const std::string format = out ? report_format(*out) : "";
  Comparison comparison;
  limits.run([&](const SolverResources& resources) {
    comparison = read_comparison(folders, *resources.pool, python::warn);
    if (out) write_report(*out, format, comparison, may_replace);
  });
  return {json_line(json_of(results_of(comparison))), render_as(".md", comparison),
          render_report(comparison)};
}

/// The weights of a run of a user's module. Throws InputError unless it has these tensors.
Array<float> weights_of_module(const Path& run, const Tensors& tensors) {
  const Model model = load_model(run);
  if (!model.shape.is_module())
    throw InputError("{} has a network of the type {}, and needs no module", show(run),
                     model.shape.type);
  check_same_tensors(model, layout_from(tensors));
  return copy_of(model.weights);
}

}  // namespace

void bind_runs(nb::module_& module) {
  module.def("look_at_run", &look_at_run);
  module.def("look_at_checkpoint", &look_at_checkpoint);
  module.def("report", &report, nb::arg("folders"), nb::arg("out").none(), nb::arg("may_replace"),
             nb::arg("limits"));
  module.def("weights_of_module", &weights_of_module);
}

}  // namespace kalaha::python
