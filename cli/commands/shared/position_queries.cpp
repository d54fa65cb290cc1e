#include "cli/commands/shared/position_queries.h"

#include "cli/failure.h"
#include "cli/views/views.h"
#include "env/files/data_file.h"
#include "env/notation.h"
#include "support/text/text.h"

namespace kalaha {
namespace {

class Questioner {
 public:
  Questioner(Invocation& call, const std::vector<DeclaredGame>& declared,
             const std::function<Answerer(const Game&)>& prepare)
      : call_(call), declared_(declared), prepare_(prepare) {
    input_.name = "standard input";
  }

  void answer_one(const std::string& text) {
    const Game& game = settle_game();
    answer(text.empty() ? start_position(game) : parse_position(game.rules, decode_text(text)));
  }

  int answer_each_line() {
    int status = 0;
    LineReader reader = standard_input();
    for (int number = 1; const std::optional<std::string> line = reader.next(); ++number) {
      const auto attempt = [&](const std::function<void()>& step) {
        try {
          step();
        } catch (const InputError& error) {
          refuse(number, with_advice(error));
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
    const bool heading = !answerer_ && (first.starts_with("position") || first.starts_with("pit") ||
                                        first == "sep=");
    input_.rows.resize(heading ? 0 : 1);
    return input_.add_line(number, line);
  }

  /// Until a position has been answered, a later line may still name the game, as after a title.
  const Game& settle_game() {
    if (game_ && (answerer_ || input_.game == named_in_input_)) {
      choose_game(exactly(*game_), input_.declared_games(), ignore_notice);
      return *game_;
    }
    named_in_input_ = input_.game;
    return game_.emplace(call_.game({input_.declared_games(), declared_}));
  }

  void answer(Position position) {
    const Game& game = settle_game();
    if (!answerer_) answerer_ = prepare_(game);
    answerer_(position);
  }

  void refuse(int number, const std::string& reason) const {
    if (call_.json) {
      print_json({{"error", reason}, {"line", number}});
    } else {
      print_line(fmt::format("error: line {}: {}", number, reason));
    }
  }

  Invocation& call_;
  const std::vector<DeclaredGame>& declared_;
  const std::function<Answerer(const Game&)>& prepare_;
  DataFile input_;
  std::optional<Game> game_;
  std::optional<Game> named_in_input_;
  Answerer answerer_;
};

}  // namespace

int answer_positions(Invocation& call, const std::string& source,
                     const std::vector<DeclaredGame>& declared,
                     const std::function<Answerer(const Game&)>& prepare) {
  Questioner questioner(call, declared, prepare);
  if (source == "-") return questioner.answer_each_line();
  questioner.answer_one(source);
  return 0;
}

}  // namespace kalaha
