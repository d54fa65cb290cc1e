#include "training/experiments/sweep_folder.h"

#include <nlohmann/json.hpp>
#include <set>

#include "support/line_reader.h"
#include "support/numbers.h"
#include "support/stopwatch.h"
#include "support/text.h"
#include "training/reporting/report.h"
#include "training/storage/run_folder.h"

namespace kalaha {
namespace {

constexpr int kSweepFormat = 1;
constexpr std::array kPublished = {"report.html", "results.csv", "results.md", "results.tex"};
constexpr size_t kLongestFolderName = 120;

std::string stored_form(const SweepPlan& plan) {
  nlohmann::ordered_json rows = nlohmann::ordered_json::array();
  for (const SweepRow& row : plan.rows) {
    rows.push_back({{"name", row.name},
                    {"folder", row.folder},
                    {"config", row.config_name},
                    {"settings", row.settings},
                    {"yaml", to_yaml(row.config)}});
  }
  const nlohmann::ordered_json json = {
      {"format_version", kSweepFormat}, {"seeds", plan.seeds}, {"rows", rows}};
  return json.dump(1) + "\n";
}

SweepPlan read_plan(const Path& folder) {
  const std::string text = read_file(folder / kSweepFileName, kMaxTextBytes);
  return in_context(show(folder / kSweepFileName), [&] { return parse_stored_plan(text); });
}

/// A name that needs no quotes in a shell or in an agent's name.
std::string folder_name_for(const std::string& row_name) {
  std::string name;
  for (const char c : lower(replace_all(row_name, "[]", "none"))) {
    const bool plain = is_digit(c) || (c >= 'a' && c <= 'z') ||
                       (!name.empty() && std::string_view("=.-").find(c) != std::string::npos);
    if (plain || (!name.empty() && !name.ends_with('_') && !name.ends_with('=')))
      name += plain ? c : '_';
  }
  if (name.ends_with('_')) name.pop_back();
  return name.empty() ? "row" : name.substr(0, kLongestFolderName);
}

/// The sweep's own files, and its lock, may not take the place of a user's.
Path made_for_a_sweep(const Path& path) {
  if (!holds_sweep(path)) {
    const bool is_run = path_exists(path / kConfigFileName) && path_exists(path / kModelFileName);
    if (is_run || (path_exists(path) && !is_folder(path)))
      throw InputError("{} is a {}; a sweep needs a folder of its own", show(path),
                       is_run ? "run" : "file");
    for (const char* name : kPublished) {
      if (path_exists(path / name) && !holds_sweep(path))
        throw InputError("{} is no sweep, and a sweep would replace its {}", show(path), name);
    }
  }
  make_folders(path);
  return path;
}

std::string difference_from(const SweepRow& old, const SweepPlan& plan) {
  const auto namesake = std::ranges::find(plan.rows, old.name, &SweepRow::name);
  const SettingList now =
      list_settings((namesake != plan.rows.end() ? *namesake : plan.rows[0]).config);
  const SettingList before = list_settings(old.config);
  const auto [was, is] = std::ranges::mismatch(before, now);
  if (namesake == plan.rows.end() || was == before.end())
    return fmt::format("it has the row {}, and this has not", quote(old.name));
  return fmt::format("its row {} has {}, not {}", quote(old.name), describe({*was}), is->second);
}

/// A row is known by its whole config, so it keeps its runs when the sweep grows around it.
void take_up(const SweepPlan& old, SweepPlan& plan) {
  if (plan.seeds < old.seeds) throw InputError("it has {} seeds, not {}", old.seeds, plan.seeds);
  std::multimap<std::string, SweepRow*> rows;
  for (SweepRow& row : plan.rows) rows.emplace(to_yaml(row.config), &row);
  for (const SweepRow& before : old.rows) {
    const auto [first, last] = rows.equal_range(to_yaml(before.config));
    if (first == last) throw InputError("{}", difference_from(before, plan));
    auto same =
        std::find_if(first, last, [&](const auto& row) { return row.second->name == before.name; });
    if (same == last) same = first;
    same->second->folder = before.folder;
    rows.erase(same);
  }
}

void choose_folders(const Path& path, SweepPlan& plan) {
  std::set<std::string> taken(kPublished.begin(), kPublished.end());
  taken.emplace(kSweepFileName);
  for (const SweepRow& row : plan.rows) taken.insert(row.folder);
  for (SweepRow& row : plan.rows) {
    if (!row.folder.empty()) continue;
    const std::string name = row.folder = folder_name_for(row.name);
    for (int copy = 2; path_exists(path / row.folder) || !taken.insert(row.folder).second; ++copy)
      row.folder = fmt::format("{}-{}", name, copy);
  }
}

ReportedRun read_run_of(const Path& sweep, const SweepRow& row, int index, const Notify& warn) {
  const Path folder = run_path(sweep, row, index).lexically_normal();
  ReportedRun run = {folder.string(), run_config(row, index)};
  if (!path_exists(folder / kConfigFileName)) return run;
  const SettingList planned = list_settings(run.config);
  try {
    run = read_run(folder, warn);
  } catch (const InputError& error) {
    run.status = RunStatus::kFailed;
    run.warnings = {error.what()};
  }
  if (!path_exists(folder / kJudgementFileName) && run.status != RunStatus::kFailed)
    run.status = RunStatus::kUnfinished;
  for (size_t i = 0; const auto& setting : list_settings(run.config)) {
    if (setting != planned[i++] && !is_incidental(setting.first))
      run.warnings.push_back("the run has since been changed to " + describe({setting}));
  }
  return run;
}

}  // namespace

SweepFolder::SweepFolder(const Path& path, SweepPlan plan)
    : path_(made_for_a_sweep(path)), plan_(std::move(plan)), locks_(path / ".locks") {
  while_locked([&] {
    if (holds_sweep(path_)) {
      const SweepPlan old = read_plan(path_);
      try {
        take_up(old, plan_);
      } catch (const InputError& error) {
        throw InputError(
            "{} holds another sweep: {}. A sweep can gain rows and seeds; any other change needs a "
            "new folder",
            show(path_), error.what());
      }
    }
    choose_folders(path_, plan_);
    remove_partial_files(path_);
    write_atomically(path_ / kSweepFileName, {stored_form(plan_)});
  });
}

void SweepFolder::while_locked(const std::function<void()>& work) const {
  while (!locks_.try_take("files")) sleep_for(0.01);
  try {
    work();
  } catch (const std::exception&) {
    locks_.release("files");
    throw;
  }
  locks_.release("files");
}

void SweepFolder::record(const Path& run, const Judgement& judgement) {
  try {
    write_judgement(run, judgement);
  } catch (const RunError& error) {
    const std::scoped_lock lock(mutex_);
    unrecorded_[run.lexically_normal()] =
        judgement.failure.empty() ? error.what() : judgement.failure;
  }
}

Comparison SweepFolder::publish(ThreadPool& pool, const Notify& warn) const {
  Comparison comparison;
  // Read under the lock, so that the last process to write has also seen the most.
  while_locked([&] {
    comparison = read_comparison({path_}, pool, warn);
    for (ReportedRun& run : comparison.runs) {
      if (!unrecorded_.contains(run.name)) continue;
      run.status = RunStatus::kFailed;
      run.judgement = {};
      run.warnings = {unrecorded_.at(run.name)};
    }
    for (const Path name : kPublished)
      write_atomically(path_ / name, {render_as(name.extension().string(), comparison)});
  });
  return comparison;
}

Path run_path(const Path& sweep, const SweepRow& row, int run) {
  return sweep / row.folder / fmt::format("seed-{}", row.config.seed + run);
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
      const SweepRow& row = plan.rows.emplace_back(
          SweepRow{printable(text_of("name")), printable(text_of("config")), stored.at("settings"),
                   parse_config(text_of("yaml"), "a row's config"), text_of("folder")});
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

Comparison read_comparison(const std::vector<Path>& folders, ThreadPool& pool, const Notify& warn) {
  std::vector<std::function<ReportedRun()>> readers;
  Comparison comparison;
  for (const Path& folder : folders) {
    if (!holds_sweep(folder)) {
      readers.emplace_back([&] { return read_run(folder, warn); });
      continue;
    }
    const SweepPlan plan = read_plan(folder);
    comparison.is_sweep = folders.size() == 1;
    for (const SweepRow& row : plan.rows) {
      comparison.groups.push_back({row.name, row.config_name, row.settings, {}});
      for (int run = 0; run < plan.seeds; ++run) {
        comparison.groups.back().runs.push_back(readers.size());
        readers.emplace_back([&, row, run] { return read_run_of(folder, row, run, warn); });
      }
    }
  }
  comparison.runs.resize(readers.size());
  pool.run(static_cast<int>(readers.size()), [&](int i, int /*worker*/) {
    comparison.runs[i] = readers[i]();
    thin_metrics(comparison.runs[i].metrics, readers.size());
  });
  return comparison.is_sweep ? comparison : group_by_seed(std::move(comparison.runs));
}

}  // namespace kalaha
