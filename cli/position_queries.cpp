#include "cli/position_queries.h"

#include "cli/json.h"
#include "env/data_file.h"
#include "env/notation.h"
#include "support/text.h"

namespace kalaha {
namespace {

std::string value_text(std::optional<double> value) {
  if (!value) return "-";
  return *value == std::floor(*value) ? fmt::format("{:+}", std::lround(*value))
                                      : fmt::format("{:+.2f}", *value);
}

Json analysis_json(const Rules& rules, Position position, const Analysis& analysis) {
  Json moves = Json::array();
  for (int pit = 0; pit < rules.pits(); ++pit) {
    if (!legal_moves(position).contains(pit)) continue;
    const Outcome outcome = play(rules, position, pit);
    moves.push_back({{"pit", pit + 1},
                     {"after", to_string(rules, outcome.after)},
                     {"next", to_string(outcome.next)},
                     {"value", json_number(analysis.move_values[pit])},
                     {"probability", json_number(analysis.probabilities[pit])}});
  }
  return {{"position", to_string(rules, position)},
          {"move", analysis.move == kNoMove ? Json() : Json(analysis.move + 1)},
          {"value", json_number(analysis.value)},
          {"moves", moves}};
}

void print_analysis(const Rules& rules, Position position, const Analysis& analysis) {
  print_line(fmt::format(
      "{}: {}{}", to_string(rules, position),
      analysis.move == kNoMove ? "the game is over" : fmt::format("pit {}", analysis.move + 1),
      analysis.value ? ", value " + value_text(analysis.value) : ""));
  if (analysis.move == kNoMove) return;
  const bool has_policy = analysis.probabilities[analysis.move].has_value();
  std::vector<std::vector<std::string>> rows = {
      {"", "pit", "value", has_policy ? "probability" : "", "next", "after"}};
  for (int pit = 0; pit < rules.pits(); ++pit) {
    if (!legal_moves(position).contains(pit)) continue;
    const Outcome outcome = play(rules, position, pit);
    rows.push_back(
        {pit == analysis.move ? "*" : "", std::to_string(pit + 1),
         value_text(analysis.move_values[pit]),
         has_policy ? fmt::format("{:.1f}%", 100 * analysis.probabilities[pit].value_or(0)) : "",
         to_string(outcome.next), to_string(rules, outcome.after)});
  }
  print_table(rows, "lrrrll");
}

class Questioner {
 public:
  Questioner(Invocation& call, const std::vector<GameCarrier>& carriers,
             const std::function<Analyst(const Game&)>& prepare)
      : call_(call), carriers_(carriers), prepare_(prepare) {
    input_.name = "standard input";
  }

  void answer_one(const std::string& text) {
    const Game& game = settle_game();
    answer(text.empty() ? start_position(game) : parse_position(game.rules, decode_text(text)));
  }

  int answer_each_line() {
    int status = 0;
    LineReader reader;
    for (int number = 1; const std::optional<std::string> line = reader.next(); ++number) {
      const auto attempt = [&](const std::function<void()>& step) {
        try {
          step();
        } catch (const InputError& error) {
          refuse(number, error.what());
          status = 2;
        }
      };
      bool is_row = false;
      attempt([&] { is_row = holds_position(number, *line); });
      if (!is_row) continue;
      const Rules rules = settle_game().rules;  // A fault here is no line's own, and ends the work.
      std::optional<Position> position;
      attempt([&] { position = position_in_row(rules, *line); });
      if (position) answer(*position);
    }
    return status;
  }

 private:
  /// Each line that might be meant as a position gets an answer, so that a script can pair them up.
  /// The only heading that is passed over is one that says so.
  bool holds_position(int number, const std::string& line) {
    const std::vector<std::string_view> fields = split_fields(line);
    const std::string first = fields.empty() ? "" : lower(fields[0]);
    const bool heading =
        !game_ && (first.starts_with("position") || first.starts_with("pit") || first == "sep=");
    input_.rows.resize(heading ? 0 : 1);
    return input_.add_line(number, line);
  }

  const Game& settle_game() {
    if (game_) {
      choose_game(exactly(*game_), input_.carriers(), ignore_notice);
      return *game_;
    }
    return game_.emplace(call_.game({input_.carriers(), carriers_}));
  }

  void answer(Position position) {
    const Game& game = settle_game();
    if (!analyst_) analyst_ = prepare_(game);
    Analysis analysis;
    analysis.value = position.store_lead();
    if (!position.is_over()) analysis = analyst_(position);
    if (call_.json) {
      print_json(analysis_json(game.rules, position, analysis));
    } else {
      print_analysis(game.rules, position, analysis);
    }
  }

  void refuse(int number, const std::string& reason) const {
    if (call_.json) {
      print_json({{"error", reason}, {"line", number}});
    } else {
      print_line(fmt::format("error: line {}: {}", number, reason));
    }
  }

  Invocation& call_;
  const std::vector<GameCarrier>& carriers_;
  const std::function<Analyst(const Game&)>& prepare_;
  DataFile input_;
  std::optional<Game> game_;
  Analyst analyst_;
};

}  // namespace

int answer_positions(Invocation& call, const std::string& source,
                     const std::vector<GameCarrier>& carriers,
                     const std::function<Analyst(const Game&)>& prepare) {
  Questioner questioner(call, carriers, prepare);
  if (source == "-") return questioner.answer_each_line();
  questioner.answer_one(source);
  return 0;
}

}  // namespace kalaha
