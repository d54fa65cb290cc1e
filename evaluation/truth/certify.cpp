#include "evaluation/truth/certify.h"

#include <algorithm>
#include <unordered_set>

#include "agents/naming/player_factory.h"
#include "evaluation/truth/cross_examiner.h"
#include "evaluation/truth/position_graph.h"
#include "evaluation/truth/suite_generator.h"
#include "support/stop.h"

namespace kalaha {
namespace {

/// Takes the lines in which the agent is furthest behind first, so a loss is found early. If the
/// agent ignores the stores, the same pits need following only with the smallest lead that any line
/// reaches them with, since a larger one can only end better.
class Walk {
 public:
  Walk(const Game& game, const Player& player, const CertifySettings& settings, ThreadPool& pool)
      : rules_(game.rules),
        player_(player),
        settings_(settings),
        pool_(pool),
        graph_(settings.memory, player.ignores_stores) {
    for (int worker = 0; worker < pool.size(); ++worker) agents_.push_back(player.make());
    if (player.is_external) examiner_.emplace(rules_, player);
    const GameState start = {start_position(game), 0};
    graph_.find_or_add(start);
    open_[kMaxStones].push_back(0);
  }

  Certificate run() {
    return keeping([&] { walk(); }, [&] { return conclude(); });
  }

 private:
  static constexpr size_t kMostPerStep = 4096;
  static constexpr size_t kPerTask = 32;
  struct OutOfBudget {
    const char* name;
  };

  void walk() {
    try {
      do {
        settings_.progress(fmt::format("{} positions, {} decisions, worst so far: {}",
                                       with_commas(graph_.size()), with_commas(decisions_),
                                       std::array{"loss", "draw", "win", "none"}[worst_ + 1]));
        if (worst_ < 0) play_to_the_end(worst_line_);  // Now, while there is time.
      } while (!has_enough() && step());
      saw_all_ = true;
    } catch (const OutOfBudget& budget) {
      exhausted_ = budget.name;
    }
    if (saw_all_ || worst_ < 0) play_to_the_end(worst_line_);
    if (examiner_) examiner_->ask_again_along(worst_line_, settings_.seat);
  }

  Certificate conclude() {
    Certificate certificate = {{},
                               exhausted_,
                               graph_.size(),
                               decisions_,
                               examiner_ ? examiner_->questions() : 0,
                               std::ssize(taken_),
                               {},
                               failures_};
    for (int lead = -kMaxStones; lead <= kMaxStones; ++lead) {
      certificate.open += std::ranges::count_if(
          open_[lead + kMaxStones], [&](uint32_t node) { return is_current(node, lead); });
    }
    // Nothing is worse than a loss, so one settles the matter however little was seen.
    if (saw_all_ || worst_ < 0) {
      certificate.worst = worst_;
      certificate.line = worst_line_;
      certificate.line.players[settings_.seat] = player_.name;
      certificate.line.players[1 - settings_.seat] = "challenger";
    }
    return certificate;
  }

  /// An open node that has since been reached with a smaller lead is in that lead's list too.
  bool is_current(uint32_t node, int lead) { return lead_in(graph_[node].state()) == lead; }
  bool has_enough() const { return worst_ < 0 && failures_.size() >= settings_.failures_wanted; }
  int lead_in(const GameState& state) const { return state.seen_by(settings_.seat).store_lead(); }

  std::optional<int> decided_result(const GameState& state) const {
    const int lead = lead_in(state);
    if (state.position.is_over() || std::abs(lead) > state.position.stones_in_play())
      return result_of(lead);
    if (!player_.table || !player_.table->covers(state.position)) return std::nullopt;
    const int to_come = player_.table->lead(state.position);
    return result_of(lead + (state.seat == settings_.seat ? to_come : -to_come));
  }

  void follow(uint32_t parent, int pit) {
    GameState state = graph_[parent].state();
    state.play(rules_, pit);
    if (const std::optional<int> result = decided_result(state))
      return record(*result, parent, pit);
    if (graph_.is_full()) throw OutOfBudget{"memory"};
    const auto [node, is_new] = graph_.find_or_add(state);
    if (!is_new && lead_in(graph_[node].state()) <= lead_in(state)) return;
    graph_[node] = {state.position, parent, uint8_t(pit), uint8_t(state.seat), graph_[node].move};
    open_[lead_in(state) + kMaxStones].push_back(node);
  }

  void record(int result, uint32_t parent, int pit) {
    const bool wanted = result < 1 && failures_.size() < settings_.failures_wanted;
    if (result >= worst_ && !wanted) return;
    GameRecord line = graph_.line_to(parent);
    line.moves.push_back(pit);
    if (wanted) failures_.push_back(line);
    if (result < worst_) worst_line_ = line;
    worst_ = std::min(worst_, result);
  }

  std::vector<uint32_t> take_open_nodes() {
    std::vector<uint32_t> taken;
    const size_t wanted = std::min<size_t>(kMostPerStep, kPerTask + graph_.size() / 64);
    for (int lead = -kMaxStones; lead <= kMaxStones; ++lead) {
      std::vector<uint32_t>& nodes = open_[lead + kMaxStones];
      for (; !nodes.empty() && taken.size() < wanted; nodes.pop_back()) {
        if (is_current(nodes.back(), lead)) taken.push_back(nodes.back());
      }
    }
    return taken;
  }

  void ask(Agent& agent, std::span<Turn> turns) const {
    examiner_ ? examiner_->ask(agent, turns) : agent.choose(turns);
  }

  /// Expands the most promising open positions. Returns whether there were any.
  bool step() {
    throw_if_stopped();
    taken_ = take_open_nodes();
    if (!taken_.empty() && settings_.decisions > 0 && decisions_ >= settings_.decisions) {
      throw OutOfBudget{"decisions"};
    }
    std::vector<uint32_t> asked;
    std::vector<Turn> turns;
    for (const uint32_t node : taken_) {
      if (graph_[node].seat != settings_.seat) {
        for (const int pit : legal_moves(graph_[node].position)) follow(node, pit);
      } else if (graph_[node].move != kNoMove) {
        follow(node, graph_[node].move);
      } else {
        asked.push_back(node);
        turns.push_back({graph_[node].position});
      }
    }
    const size_t most = std::max<size_t>(kPerTask, player_.batch);
    pool_.run(static_cast<int>((turns.size() + most - 1) / most), [&](int task, int worker) {
      throw_if_stopped();
      const size_t first = task * most;
      ask(*agents_[worker], std::span(turns).subspan(first, std::min(most, turns.size() - first)));
    });
    if (examiner_) examiner_->hear(turns);
    decisions_ += std::ssize(turns);
    for (size_t i = 0; i < turns.size(); ++i) {
      graph_[asked[i]].move = static_cast<int8_t>(turns[i].move);
      follow(asked[i], turns[i].move);
    }
    return !std::exchange(taken_, {}).empty();
  }

  /// Where the agent's table decided the line, the opponent must play perfectly to keep the result.
  /// Elsewhere any move keeps it.
  void play_to_the_end(GameRecord& record) {
    Random unused;
    for (GameState state = replay(rules_, record).back(); !state.position.is_over();
         state.play(rules_, record.moves.back())) {
      if (state.seat == settings_.seat) {
        Turn turn = {state.position, &unused};
        ask(*agents_[0], {&turn, 1});
        if (examiner_) examiner_->hear({&turn, 1});
        record.moves.push_back(turn.move);
      } else if (player_.table && player_.table->covers(state.position)) {
        record.moves.push_back(player_.table->best_move(state.position));
      } else {
        record.moves.push_back(*legal_moves(state.position));
      }
    }
  }

  Rules rules_;
  const Player& player_;
  const CertifySettings& settings_;
  ThreadPool& pool_;
  std::vector<std::unique_ptr<Agent>> agents_;
  std::optional<CrossExaminer> examiner_;
  PositionGraph graph_;
  std::array<std::vector<uint32_t>, 2 * kMaxStones + 1> open_;  ///< By the agent's store lead.
  std::vector<uint32_t> taken_;  ///< The open nodes that are being followed.
  int64_t decisions_ = 0;
  bool saw_all_ = false;
  std::string exhausted_;
  int worst_ = 2;
  GameRecord worst_line_;
  std::vector<GameRecord> failures_;
};

}  // namespace

Certificate certify(const Game& game, const Player& player, const CertifySettings& settings,
                    ThreadPool& pool) {
  if (!player.deterministic && !player.is_external) {
    throw InputError(
        "cannot certify {}: its move is not a function of the position (use greedy, perfect, "
        "minimax with a depth, a network with sims, or exec:)",
        player.name);
  }
  return Walk(game, player, settings, pool).run();
}

Certificate certify(const Game& game, const AgentSpec& spec, CertifySettings settings,
                    SolverResources resources) {
  if (spec.kind == AgentKind::kPerfect) resources.memory /= 2;
  // A fault of a program ends the walk with an error, as it does a game.
  const Purpose purpose = spec.kind == AgentKind::kExec ? Purpose::kPlaying : Purpose::kMeasuring;
  const Player player = PlayerFactory(game, resources, purpose).prepare(spec);
  settings.memory = resources.memory - (player.table ? player.table->bytes() : 0);
  return certify(game, player, settings, *resources.pool);
}

std::string worst_result(const Certificate& certificate) {
  return certificate.worst ? std::array{"loss", "draw", "win"}.at(*certificate.worst + 1)
                           : "unknown";
}

std::string describe_shortfall(const Certificate& certificate) {
  return fmt::format("{} budget ran out {}", certificate.budget(),
                     certificate.positions == 0 ? "while the agent's table was being built"
                                                : fmt::format("with {} positions still to follow",
                                                              with_commas(certificate.open)));
}

Suite find_mistakes(const std::vector<GameRecord>& failures, int seat, GrowingSolver& solver,
                    ThreadPool& pool) {
  Suite mistakes;
  std::unordered_set<Position, PositionHash> examined;
  const auto examine = [&](const GameRecord& line) {
    const std::vector<GameState> states = replay(solver.rules(), line);
    for (size_t ply = line.moves.size(); ply-- > 0;) {
      const Position position = states[ply].position;
      if (states[ply].seat != seat) continue;
      if (!examined.insert(position).second) return;
      const SolvedPosition solved =
          solve_every_move(solver.ready_for(position), position, {.pool = &pool});
      if (solved.is_blunder(line.moves[ply])) return mistakes.push_back(solved);
    }
  };
  return keeping([&] { std::ranges::for_each(failures, examine); }, [&] { return mistakes; });
}

}  // namespace kalaha
