#include "evaluation/truth/reference_suite.h"

#include "evaluation/reference_files.h"
#include "evaluation/truth/suite_generator.h"
#include "support/formats/checksum.h"
#include "support/text/text.h"

namespace kalaha {
namespace {

// These decide the positions, and so every figure that users have published on them.
constexpr int kReferencePositions = 6000;
constexpr uint64_t kReferenceSeed = 20'000'003;
constexpr double kReferenceDifficulty = 5.6e9;  // 28 stones on six pits a side.
constexpr int kReferenceStones = 32;  // On fewer pits, more would make the lines too long.

Suite generate_reference(const Game& game, const SolverResources& resources) {
  const Phase range = seeded_range(game);
  const auto solver = make_solver(game.rules, range.most, resources);
  const auto progress = [&](const std::string& line) {
    resources.source.progress(fmt::format("making this game's reference suite, once: {}", line));
  };
  try {
    return generate_suite(game, range, kReferencePositions, kReferenceSeed, *solver,
                          *resources.pool, progress);
  } catch (const Interrupted& stop) {
    throw Interrupted(stop.cause());  // A part of it is no reference.
  }
}

/// A file that was cut short or edited would still be a suite, so the last line vouches for it.
std::string sealed(const Game& game, const Suite& suite) {
  const std::string text = format_suite(game, suite, "The reference suite.");
  return fmt::format("{}# crc32c {:08x}\n", text, crc32c(text));
}

Suite cached_reference(const Game& game, const Path& file) {
  try {
    const std::string text = read_file(file, kMaxTextBytes);
    Suite suite = parse_suite(game.rules, parse_data_file(text, show(file)));
    if (sealed(game, suite) != text) suite.clear();
    return suite;
  } catch (const InputError&) {
    return {};
  }
}

}  // namespace

bool names_reference(const std::string& name, const Path& folder) {
  return lower(name) == kReferenceName && (!path_exists(folder / name) || is_folder(folder / name));
}

Suite shipped_suite(const Game& game) {
  for (const auto& [name, text] : reference_files()) {
    if (name != fmt::format("{}-{}.tsv", to_string(game.rules.switches()), game.stones)) continue;
    const DataFile file = parse_data_file(text, std::string(name));
    if (file.game == game) return parse_suite(game.rules, file);
  }
  return {};
}

Phase seeded_range(const Game& game) {
  const Phase solvable = suite_range(game, adjusted_for(game.rules, kReferenceDifficulty));
  return range_up_to(std::min(solvable.most, kReferenceStones));
}

Suite seeded_suite(const Game& game, const SolverResources& resources) {
  const TableSource& source = resources.source;
  if (source.cache.empty()) return generate_reference(game, resources);

  const Path file =
      source.cache / "suites" /
      fmt::format("{}-{}-{}.tsv", to_string(game.rules.switches()), game.rules.pits(), game.stones);
  if (path_exists(file)) {
    if (Suite suite = cached_reference(game, file); !suite.empty()) return suite;
    source.warn(fmt::format("{} is damaged; making it again", show(file)));
  }
  Suite suite = generate_reference(game, resources);
  try {
    make_folders(file.parent_path());
    if (!suite.empty()) write_atomically(file, {sealed(game, suite)});
  } catch (const RunError& error) {
    source.warn(fmt::format("the reference suite will not be cached: {}", error.what()));
  }
  return suite;
}

Suite reference_suite(const Game& game, const SolverResources& resources) {
  const Suite suite = shipped_suite(game);
  return suite.empty() ? seeded_suite(game, resources) : suite;
}

SuiteChoice::SuiteChoice(const std::string& name)
    : is_reference_(names_reference(name)),
      file_(is_reference_ ? DataFile() : read_data_file(name)) {}

Suite SuiteChoice::load(const Game& game, const SolverResources& resources) const {
  if (!is_reference_) return parse_suite(game.rules, file_);
  Suite suite = reference_suite(game, resources);
  if (suite.empty())
    throw InputError("{} has no position whose moves differ in result", to_string(game));
  return suite;
}

}  // namespace kalaha
