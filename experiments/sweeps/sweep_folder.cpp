#include "experiments/sweeps/sweep_folder.h"

#include <set>

#include "experiments/gather.h"
#include "experiments/report.h"
#include "experiments/results/judgement_file.h"
#include "support/stop.h"
#include "support/text/text.h"
#include "training/storage/run_folder.h"

namespace kalaha {
namespace {

constexpr std::array kPublished = {"report.html", "results.csv", "results.md", "results.tex"};
constexpr size_t kLongestFolderName = 120;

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

/// Version 1 of a sweep has no checksums, but each of its runs keeps its first weights.
std::string changed_start(const Path& path, const SweepRow& row, int seeds) {
  for (int run = 0; run < seeds && !row.config.initial_model.empty(); ++run) {
    const std::vector<Path> kept = checkpoints_in(run_path(path, row, run));
    if (kept.empty()) continue;
    const Model first = load_model(kept[0]);
    if (first.games == 0 && first.weights != named_model(run_config(row, run)).weights)
      return "network.init=" + printable(row.config.initial_model);
  }
  return "";
}

/// A row is known by its whole config, so it keeps its runs when the sweep grows around it.
void take_up(const Path& path, const SweepPlan& old, SweepPlan& plan) {
  if (plan.seeds < old.seeds) throw InputError("it has {} seeds, not {}", old.seeds, plan.seeds);
  std::multimap<std::string, SweepRow*> rows;
  for (SweepRow& row : plan.rows) rows.emplace(to_yaml(row.config), &row);
  for (const SweepRow& before : old.rows) {
    const auto [first, last] = rows.equal_range(to_yaml(before.config));
    if (first == last) throw InputError("{}", difference_from(before, plan));
    auto same =
        std::find_if(first, last, [&](const auto& row) { return row.second->name == before.name; });
    if (same == last) same = first;
    SweepRow& row = *same->second;
    row.folder = before.folder;
    const std::string changed =
        before.contents ? first_change(*before.contents, row.contents.value_or(Contents()))
                        : changed_start(path, row, old.seeds);
    if (!changed.empty())
      throw InputError("what {} names has changed since the sweep began", changed);
    if (before.contents) row.contents = before.contents;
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

}  // namespace

SweepFolder::SweepFolder(const Path& path, SweepPlan plan, Notify note)
    : path_(made_for_a_sweep(path)),
      plan_(std::move(plan)),
      locks_(path / ".locks"),
      note_(std::move(note)) {
  while_locked([&] {
    if (holds_sweep(path_)) {
      const SweepPlan old = read_plan(path_);
      try {
        take_up(path_, old, plan_);
      } catch (const InputError& error) {
        throw InputError(
            "{} holds another sweep: {}. A sweep can gain rows and seeds; any other change needs a "
            "new folder",
            show(path_), error.what());
      }
    }
    choose_folders(path_, plan_);
    remove_partial_files(path_);
    write_plan(path_, plan_);
  });
}

void SweepFolder::while_locked(const std::function<void()>& work) const {
  wait_for_lock(
      [&] { return locks_.try_take("files"); },
      [&] {
        note_(fmt::format("Waiting for another process, which is writing in {}.", show(path_)));
      });
  const Finally release([&] { locks_.release("files"); });
  look_afresh(path_);
  work();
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
      run.status = Ending::kFailed;
      run.judgement = {};
      run.warnings = {unrecorded_.at(run.name)};
    }
    for (const Path name : kPublished)
      write_atomically(path_ / name, {render_as(name.extension().string(), comparison)});
  });
  return comparison;
}

}  // namespace kalaha
