#include "training/reporting/samples.h"

#include "agents/search/search_tree.h"
#include "env/notation.h"
#include "support/formats/cells.h"
#include "support/text/numbers.h"
#include "training/cluster/sharing.h"
#include "training/storage/checkpoint.h"
#include "training/storage/run_folder.h"

namespace kalaha {

RunState state_to_look_at(const Path& source) {
  if (path_exists(source / kStateFileName))
    return in_context(show(source), [&] { return read_checkpoint(source); });
  if (std::optional<RunState> state = newest_checkpoint(source)) return std::move(*state);
  throw InputError(
      "{} has no samples: only a run folder keeps them, in its newest {} checkpoints, if those are "
      "whole",
      show(source), kResumableCheckpoints);
}

int64_t write_samples(const RunState& state, const Path& path) {
  const Rules& rules = state.config.game.rules;
  const ValueKind kind = state.config.network.value;
  std::string text = "position,stones_in_play";
  for (int pit = 1; pit <= rules.pits(); ++pit) text += fmt::format(",policy_{}", pit);
  text +=
      kind == ValueKind::kMargin ? ",value_target,value,game\n" : ",value_target,outcome,game\n";
  const std::string game_cell = csv_cell(to_string(state.config.game));
  NewFile file(path);
  const std::vector<Sample> samples = samples_by_age(state);
  for (const auto& [position, policy, units] : samples) {
    throw_if_stopped();
    text += fmt::format("{},{}", csv_cell(to_string(rules, position)), position.stones_in_play());
    for (int pit = 0; pit < rules.pits(); ++pit)
      text += fmt::format(",{:.5f}", static_cast<float>(policy[pit]) * Sample::kPolicyUnit);
    const float target = static_cast<float>(units) * Sample::kValueUnit;
    text += fmt::format(",{},{},{}\n", double{target},
                        double{in_users_terms(kind, position, target)}, game_cell);
    if (text.size() > size_t{1} << 20) file.add(std::exchange(text, {}));
  }
  file.add(text);
  file.finish();
  return std::ssize(samples);
}

}  // namespace kalaha
