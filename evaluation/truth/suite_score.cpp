#include "evaluation/truth/suite_score.h"

#include <algorithm>
#include <unordered_set>

#include "env/notation.h"
#include "support/formats/cells.h"
#include "support/stop.h"
#include "support/text/text.h"

namespace kalaha {
namespace {

constexpr size_t kTrialPositions = 4;

int worst_move(const SolvedPosition& solved) {
  int worst = *legal_moves(solved.position);
  for (const int pit : legal_moves(solved.position)) {
    if (solved.values[pit] < solved.values[worst]) worst = pit;
  }
  return worst;
}

SuiteScore score_answers(const Suite& suite, const std::vector<Turn>& turns) {
  Phase range = {kMaxStones, 0};
  for (const SolvedPosition& solved : suite) {
    const int stones = solved.position.stones_in_play();
    range = {std::min(range.fewest, stones), std::max(range.most, stones)};
  }
  SuiteScore score;
  for (const Phase phase : phases_of(range)) score.by_phase.emplace_back(phase, Errors());

  std::unordered_set<Position, PositionHash> seen;
  for (size_t i = 0; i < suite.size(); ++i) {
    const bool answered = turns[i].move != kNoMove;
    if (!answered && turns[i].fault.empty()) continue;  // It was never asked.
    const Answer choice = {suite[i], answered ? turns[i].move : worst_move(suite[i]),
                           turns[i].fault};
    const bool blunder = suite[i].is_blunder(choice.move);
    const bool repeat = !seen.insert(suite[i].position).second;
    const auto phase = std::find_if(
        score.by_phase.begin(), score.by_phase.end(),
        [&](const auto& entry) { return suite[i].position.stones_in_play() <= entry.first.most; });
    for (Errors* errors : {&score.total, &phase->second}) {
      *errors = {errors->positions + 1, errors->blunders + int(blunder),
                 errors->stones + choice.cost(), errors->repeats + int(repeat)};
    }
    if (blunder) score.blunders.push_back(choice);
    score.answers.push_back(choice);
  }
  std::erase_if(score.by_phase, [](const auto& entry) { return entry.second.positions == 0; });
  std::stable_sort(score.blunders.begin(), score.blunders.end(),
                   [](const Answer& a, const Answer& b) { return a.cost() > b.cost(); });
  return score;
}

void warn_of_gaps(const SuiteScore& score, const Notify& warn) {
  if (score.total.repeats > 0)
    warn(fmt::format("{} positions repeat earlier ones; the intervals count each once",
                     score.total.repeats));
  const auto has_fault = [](const Answer& answer) { return !answer.fault.empty(); };
  if (const auto faults = std::ranges::count_if(score.answers, has_fault); faults > 0) {
    warn(fmt::format(
        "no legal answer in {} positions; each counts as the worst move. In the first, it {}",
        faults, std::ranges::find_if(score.answers, has_fault)->fault));
  }
}

}  // namespace

std::vector<Phase> phases_of(Phase range) {
  const auto edge = [&](int third) {
    return range.fewest + ((range.most - range.fewest + 1) * third + 2) / 3;
  };
  std::vector<Phase> phases;
  for (int third = 0; third < 3; ++third) {
    if (edge(third) < edge(third + 1)) phases.push_back({edge(third), edge(third + 1) - 1});
  }
  return phases;
}

SuiteScore score_suite(const Suite& suite, const Player& player, uint64_t seed, ThreadPool& pool,
                       const Notify& warn, const Notify& progress) {
  const size_t most = std::max(player.batch, 64);
  std::vector<Random> streams(suite.size());
  std::vector<Turn> turns;
  for (size_t i = 0; i < suite.size(); ++i) {
    streams[i] = Random(seed, {i});
    turns.push_back({suite[i].position, &streams[i]});
  }
  std::atomic<size_t> done{0};
  const auto answer = [&](std::span<Turn> asked, size_t at_once) {
    pool.run(int((asked.size() + at_once - 1) / at_once), [&](int batch, int /*worker*/) {
      throw_if_stopped();
      progress(fmt::format("{} of {} positions answered", done.load(), turns.size()));
      const size_t size = std::min(at_once, asked.size() - batch * at_once);
      player.make()->choose(asked.subspan(batch * at_once, size));
      done += size;
    });
  };
  const auto answer_all = [&] {
    // A program that does not work at all would take its whole time for each position.
    const bool is_program = player.is_external && player.batch == 1;
    const auto trial =
        std::span(turns).first(is_program ? std::min(kTrialPositions, turns.size()) : 0);
    answer(trial, 1);
    if (!trial.empty() && std::ranges::all_of(trial, &Turn::is_broken)) {
      throw InputError("{} gave no move in the first {} of the suite: it {}", player.name,
                       trial.size() == 1 ? "position" : fmt::format("{} positions", trial.size()),
                       trial[0].fault);
    }
    answer(std::span(turns).subspan(trial.size()), most);
  };
  return keeping(answer_all, [&] {
    SuiteScore score = score_answers(suite, turns);
    warn_of_gaps(score, warn);
    return score;
  });
}

std::string answers_csv(const Game& game, const SuiteScore& score) {
  const Rules& rules = game.rules;
  const std::string game_cell = csv_cell(to_string(game));
  std::string text = "position,stones_in_play,move,value,best_value,stones_lost,blunder";
  for (int pit = 1; pit <= rules.pits(); ++pit) text += fmt::format(",value_{}", pit);
  text += ",fault,game\n";
  for (const Answer& answer : score.answers) {
    const auto& [position, values] = answer.solved;
    text += fmt::format(
        "{},{},{},{},{},{},{:d},", csv_cell(to_string(rules, position)), position.stones_in_play(),
        answer.fault.empty() ? std::to_string(answer.move + 1) : "", values[answer.move],
        answer.solved.best_value(), answer.cost(), answer.solved.is_blunder(answer.move));
    for (int pit = 0; pit < rules.pits(); ++pit)
      text += legal_moves(position).contains(pit) ? fmt::format("{},", values[pit]) : ",";
    text += fmt::format("{},{}\n", csv_cell(answer.fault), game_cell);
  }
  return text;
}

}  // namespace kalaha
