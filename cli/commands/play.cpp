#include <random>

#include "agents/naming/player_factory.h"
#include "cli/commands/commands.h"
#include "cli/failure.h"
#include "cli/views/views.h"
#include "env/board_picture.h"
#include "env/notation.h"
#include "support/text/text.h"

namespace kalaha {
namespace {

constexpr int kDefaultLevel = 5;
constexpr std::string_view kCommandHelp =
    "Type a pit number, or: hint, undo, level 1-10, save FILE, review, quit.";

int parse_seat_or_number(std::string_view text) {
  return static_cast<int>(parse_choice(text, {"first", "second", "1", "2"}) % 2);
}

bool has_levels(const AgentSpec& spec) {
  return is_network(spec) || spec.kind == AgentKind::kMinimax;
}

/// One game between the person at the terminal and an agent.
class TerminalGame {
 public:
  TerminalGame(Invocation& call, const Game& game, AgentSpec opponent)
      : call_(call),
        game_(game),
        opponent_(std::move(opponent)),
        factory_(game, call.resources(), Purpose::kPlaying),
        // People expect a different game each time, unless they ask for a seed.
        random_(call.seed_option ? call.seed() : std::random_device()()),
        agent_(factory_.prepare(opponent_).make()) {
    record_.start = start_position(game);
  }

  const GameRecord& record() const { return record_; }

  void set_level(std::string_view text) {
    if (!has_levels(opponent_)) throw InputError("{} has no levels", opponent_.label);
    opponent_.level = parse_int(text, 1, kMaxLevel);
    agent_ = factory_.prepare(opponent_).make();
  }

  /// Asks until `accept` takes the answer. An empty one is `fallback`. False at the end of input.
  bool ask(const std::string& question, const std::string& fallback,
           const std::function<void(std::string_view)>& accept) {
    while (true) {
      say(question, false);
      const std::optional<std::string> line = reader_.next();
      if (!line || !input_is_terminal()) say(line ? printable(*line) : "");
      if (!line) return false;
      try {
        accept(trim(*line).empty() ? fallback : trim(*line));
        return true;
      } catch (const InputError& error) {
        say(fmt::format("Sorry: {}.", with_advice(error)));
      }
    }
  }

  /// Returns whether the game reached its end.
  bool run(int seat) {
    seat_ = seat;
    record_.players[seat] = "you";
    record_.players[1 - seat] = opponent_.label;
    say(fmt::format("You play {} against {}{} ({}).\n{}", seat == 0 ? "first" : "second",
                    opponent_.label,
                    opponent_.level > 0 ? fmt::format(" at level {}", opponent_.level) : "",
                    to_string(game_), kCommandHelp));
    while (!state().position.is_over()) {
      if (state().seat != seat) {
        show_progress(opponent_.label + " is thinking");
        move(agent_->move_in(state().position, random_));
        continue;
      }
      if (std::exchange(board_changed_, false)) draw();
      if (!ask("Your move: ", "help", [&](std::string_view text) { obey(text); }) || quitting_)
        return false;
    }
    draw();
    say(describe_result(game_.rules, record_));
    say("Moves: " + moves_to_string(record_.moves));
    return true;
  }

  void review() {
    print_review(call_, game_.rules, record_, kDefaultReviewSeconds);
    throw_if_stopped();
  }

 private:
  GameState state() const { return replay(game_.rules, record_).back(); }

  /// With --json, standard output is kept for the result.
  void say(const std::string& text, bool end_line = true) const {
    clear_progress();
    if (call_.json) return note(text);
    print_text(end_line ? text + "\n" : text);
  }

  void draw() const {
    say("\n" + draw_board(game_.rules, state().seen_by(seat_), "you", opponent_.label) + "\n");
  }

  void move(int pit) {
    const GameState before = state();
    say(fmt::format("{}: {}", before.seat == seat_ ? "You" : opponent_.label,
                    describe_move(game_.rules, before.position, pit)));
    record_.moves.push_back(pit);
    board_changed_ = true;
  }

  void obey(std::string_view text) {
    const std::string word = lower(words(text)[0]);
    const std::string_view rest = trim(text.substr(word.size()));
    if (word == "quit" || word == "q" || word == "exit") {
      quitting_ = true;
    } else if (word == "hint" || word == "h") {
      hint();
    } else if (word == "undo" || word == "u") {
      undo();
    } else if (word == "level") {
      set_level(rest);
      say(fmt::format("Level {} from here on.", opponent_.level));
    } else if (word == "save") {
      save(rest);
    } else if (word == "review") {
      review();
    } else if (!is_digit(word[0])) {
      say(std::string(kCommandHelp));
    } else {
      const int pit =
          in_context("that is no pit", [&] { return parse_int(text, 1, game_.rules.pits()) - 1; });
      if (!legal_moves(state().position).contains(pit))
        throw InputError("pit {} is empty", pit + 1);
      move(pit);
    }
  }

  void hint() {
    if (!adviser_) adviser_ = factory_.prepare(default_agent(game_)).make();
    const Analysis view = adviser_->analyze(state().position, random_);
    say(fmt::format("Hint: {} (expected final margin {:+}).",
                    describe_move(game_.rules, state().position, view.move),
                    std::lround(view.value.value_or(0))));
  }

  void undo() {
    const std::vector<GameState> states = replay(game_.rules, record_);
    for (size_t ply = record_.moves.size(); ply-- > 0;) {
      if (states[ply].seat != seat_) continue;
      say(fmt::format("Took back your pit {}.", record_.moves[ply] + 1));
      record_.moves.resize(ply);
      board_changed_ = true;
      return;
    }
    throw InputError("there is nothing to undo");
  }

  void save(std::string_view path) const {
    if (path_exists(path)) throw InputError("{} already exists; name another file", quote(path));
    check_output_path(path, false);
    write_atomically(path, {format_games(game_, {&record_, 1})});
    say("Saved to " + show(path));
  }

  Invocation& call_;
  Game game_;
  AgentSpec opponent_;
  PlayerFactory factory_;
  Random random_;
  std::unique_ptr<Agent> agent_;
  std::unique_ptr<Agent> adviser_;
  LineReader reader_ = standard_input();
  GameRecord record_;
  int seat_ = 0;
  bool board_changed_ = true;
  bool quitting_ = false;
};

}  // namespace

int run_play(Invocation& call) {
  std::string name;
  std::string level;
  std::string save;
  std::optional<int> seat;
  bool review = false;
  bool force = false;
  Arguments& arguments = call.arguments;
  arguments.optional("AGENT", name,
                     "The opponent (pretrained, or minimax if none ships for the game)");
  arguments.option("--seat", "SEAT", "Your seat: first or second", seat, parse_seat_or_number);
  arguments.option("--level", "N", "The opponent's strength, 1 to 10", level);
  arguments.option("--save", "FILE", "Save the game, finished or not", save);
  arguments.flag("--force", force, "Let --save replace a file");
  arguments.flag("--review", review, "Review the game afterwards, without asking");
  call.add_memory_option();
  arguments.parse();

  if (!save.empty()) check_text_output(save, force);
  const std::vector<AgentSpec> named =
      name.empty() ? std::vector<AgentSpec>() : parse_agents({name});
  const Game game = call.game({games_declared_by(named)});
  AgentSpec opponent = named.empty() ? default_agent(game) : named[0];
  if (named.empty() && !is_network(opponent))
    note(fmt::format("No model ships for this game, so minimax plays; {}",
                     how_to_train(game, launcher())));
  if (named.empty()) opponent.label = "computer";
  TerminalGame terminal(call, game, opponent);

  const bool at_keyboard = input_is_terminal();
  if (level.empty() && named.empty() && !at_keyboard) level = std::to_string(kDefaultLevel);
  if (!level.empty()) in_context("--level", [&] { terminal.set_level(level); });
  if (at_keyboard && level.empty() && named.empty() &&
      !terminal.ask(fmt::format("Level, 1 to {} [{}]: ", kMaxLevel, kDefaultLevel),
                    std::to_string(kDefaultLevel),
                    [&](std::string_view text) { terminal.set_level(text); })) {
    return 0;
  }
  if (at_keyboard && !seat &&
      !terminal.ask("Play first or second [first]: ", "first",
                    [&](std::string_view text) { seat = parse_seat_or_number(text); })) {
    return 0;
  }

  const auto keep = [&] {
    if (!save.empty()) write_atomically(save, {format_games(game, {&terminal.record(), 1})});
  };
  bool finished = false;
  try {
    call.finishes([&] { finished = terminal.run(seat.value_or(0)); });
  } catch (const std::runtime_error&) {
    keep();
    throw;
  }
  keep();
  if (call.json)
    print_json({{"moves", moves_to_string(terminal.record().moves)}, {"finished", finished}});
  if (call.was_stopped()) return 0;
  if (finished && !review && at_keyboard) {
    terminal.ask("Review the game? [Y/n] ", "y",
                 [&](std::string_view text) { review = lower(text).starts_with('y'); });
  }
  if (review) terminal.review();
  return 0;
}

}  // namespace kalaha
