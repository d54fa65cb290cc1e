#include "training/reporting/journal.h"

#include <ctime>

#include "env/files/game_record.h"
#include "training/reporting/tensorboard.h"
#include "training/storage/run_folder.h"

namespace kalaha {

constexpr double kSecondsBetweenReports = 3;

Journal::Journal(Path folder, const RunState& state, RenderReport render_report)
    : folder_(std::move(folder)), render_report_(std::move(render_report)) {
  write_atomically(folder_ / kMetricsFileName, {state.metrics});

  // A TensorBoard that is watching notices a new file, but not one that is rewritten.
  const std::time_t now = std::time(nullptr);
  std::string events = tensorboard_preamble(static_cast<double>(now));
  for (const Metrics& row : parse_metrics(state.metrics, "the checkpoint"))
    events += tensorboard_record(row);
  make_folders(folder_ / kEventsFolderName);
  const auto file_at = [&](std::time_t moment) {
    return folder_ / kEventsFolderName / fmt::format("events.out.tfevents.{}.kalaha", moment);
  };
  events_ = file_at(now);
  for (const Path& old : list_folder(folder_ / kEventsFolderName)) {
    if (old.extension() != ".kalaha") continue;
    // It reads the files in order of name, and the last may be from this very second.
    for (std::time_t moment = now; events_ <= old && moment < now + 1000;)
      events_ = file_at(++moment);
    // Its Python loader never gets past a file that is gone, so the old one stays, empty.
    std::error_code ignored;
    if (file_size(old, ignored) > 0) write_atomically(old, {""});
  }
  write_atomically(events_, {events});
  write_report(state);
}

void Journal::add(const Metrics& metrics, RunState& state) {
  const std::string line = to_json_line(metrics);
  state.metrics += line;
  append_to_file(folder_ / kMetricsFileName, line);
  append_to_file(events_, tensorboard_record(parse_metrics(line, "").at(0)));
  if (since_report_.seconds() >= kSecondsBetweenReports) write_report(state);
}

void Journal::write_report(const RunState& state) {
  if (render_report_) write_atomically(folder_ / kReportFileName, {render_report_(folder_, state)});
  if (!state.kept_games.empty()) {
    write_atomically(folder_ / kKeptGamesFileName,
                     {games_header(state.config.game), state.kept_games});
  }
  since_report_.restart();
}

}  // namespace kalaha
