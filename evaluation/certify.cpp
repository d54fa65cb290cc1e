#include "evaluation/certify.h"

#include <algorithm>
#include <unordered_set>

#include "evaluation/suite_generator.h"
#include "support/interrupt.h"
#include "support/stopwatch.h"

namespace kalaha {
namespace {

/// Every position reached, each once, with the move that first led to it.
class Graph {
 public:
  struct Node {
    Position position;
    uint32_t parent;
    uint8_t pit;
    uint8_t seat;
  };
  /// A node, its share of the index while that doubles, and its place in the queue.
  static constexpr uint64_t kBytesPerNode = sizeof(Node) + 6 * sizeof(uint32_t) + 4;

  explicit Graph(uint64_t memory)
      : nodes_(std::clamp<uint64_t>(memory / kBytesPerNode, 1, UINT32_MAX / 4)) {}

  uint32_t size() const { return size_; }
  size_t room() const { return nodes_.size() - size_; }
  Table table(uint32_t node) const { return {nodes_[node].position, nodes_[node].seat}; }

  /// Returns whether the position is new. There must be room.
  bool add(const Table& table, uint32_t parent, int pit) {
    if (size_t{2} * size_ >= slots_.size()) grow_index();
    uint32_t& slot = slot_for(table);
    if (slot != 0) return false;
    nodes_[size_] = {table.position, parent, uint8_t(pit), uint8_t(table.seat)};
    slot = ++size_;
    return true;
  }

  GameRecord line_to(uint32_t node) const {
    GameRecord record;
    record.start = nodes_[0].position;
    for (; node != 0; node = nodes_[node].parent) record.moves.push_back(nodes_[node].pit);
    std::reverse(record.moves.begin(), record.moves.end());
    return record;
  }

 private:
  uint32_t& slot_for(const Table& table) {
    for (uint64_t at = table.position.hash() + uint64_t(table.seat);; ++at) {
      uint32_t& slot = slots_[at & (slots_.size() - 1)];
      if (slot == 0 ||
          (nodes_[slot - 1].position == table.position && nodes_[slot - 1].seat == table.seat)) {
        return slot;
      }
    }
  }

  void grow_index() {
    slots_.assign(std::max<size_t>(2 * slots_.size(), 1024), 0);
    for (uint32_t node = 0; node < size_; ++node) slot_for(table(node)) = node + 1;
  }

  ZeroedArray<Node> nodes_;
  uint32_t size_ = 0;
  std::vector<uint32_t> slots_;  ///< Open addressing: a node's number plus one, or 0.
};

/// Takes the lines in which the agent is furthest behind first, so a loss is found early.
class Walk {
 public:
  Walk(const Game& game, const Player& player, const CertifySettings& settings, ThreadPool& pool)
      : rules_(game.rules),
        player_(player),
        settings_(settings),
        pool_(pool),
        graph_(settings.memory) {
    for (int worker = 0; worker < pool.size(); ++worker) agents_.push_back(player.make());
    reach({start_position(game), 0}, 0, 0);
  }

  Certificate run() {
    Certificate certificate;
    try {
      while (!has_enough() && step(certificate.decisions)) {
        settings_.progress(fmt::format("{} positions, {} decisions, worst so far: {}",
                                       with_commas(graph_.size()),
                                       with_commas(certificate.decisions),
                                       std::array{"loss", "draw", "win"}[std::min(worst_, 1) + 1]));
      }
    } catch (const OutOfBudget& budget) {
      certificate.exhausted = budget.name;
    }
    certificate.positions = graph_.size();
    for (const uint32_t node : failures_) certificate.failures.push_back(graph_.line_to(node));
    // Nothing is worse than a loss, so one settles the matter however little was seen.
    if (certificate.exhausted.empty() || worst_ < 0) {
      certificate.worst = worst_;
      certificate.line = play_to_the_end(worst_node_);
    }
    return certificate;
  }

 private:
  static constexpr size_t kMostPerStep = 1024;
  static constexpr size_t kPerTask = 16;
  struct OutOfBudget {
    const char* name;
  };

  bool has_enough() const { return worst_ < 0 && failures_.size() >= settings_.failures_wanted; }

  std::optional<int> decided_result(const Table& table) const {
    const int lead = table.seen_by(settings_.seat).store_lead();
    if (table.position.is_over() || std::abs(lead) > table.position.stones_in_play())
      return result_of(lead);
    if (!player_.table || !player_.table->covers(table.position)) return std::nullopt;
    const int to_come = player_.table->lead(table.position);
    return result_of(lead + (table.seat == settings_.seat ? to_come : -to_come));
  }

  void reach(const Table& table, uint32_t parent, int pit) {
    if (graph_.room() == 0) throw OutOfBudget{"memory"};
    if (!graph_.add(table, parent, pit)) return;
    const uint32_t node = graph_.size() - 1;
    const std::optional<int> result = decided_result(table);
    if (!result)
      return open_[table.seen_by(settings_.seat).store_lead() + kMaxStones].push_back(node);
    if (*result < worst_) worst_node_ = node;
    worst_ = std::min(worst_, *result);
    if (*result < 1 && failures_.size() < settings_.failures_wanted) failures_.push_back(node);
  }

  void follow(uint32_t node, int pit) {
    Table table = graph_.table(node);
    table.play(rules_, pit);
    reach(table, node, pit);
  }

  /// Expands the most promising open positions. Returns whether there were any.
  bool step(int64_t& decisions) {
    std::vector<uint32_t> taken;
    const size_t wanted = std::min<size_t>(kMostPerStep, kPerTask + graph_.size() / 64);
    for (std::vector<uint32_t>& nodes : open_) {
      for (; !nodes.empty() && taken.size() < wanted; nodes.pop_back())
        taken.push_back(nodes.back());
    }
    std::vector<uint32_t> asked;
    std::vector<Turn> turns;
    for (const uint32_t node : taken) {
      const Table table = graph_.table(node);
      if (table.seat == settings_.seat) {
        asked.push_back(node);
        turns.push_back({table.position});
      } else {
        for (const int pit : legal_moves(table.position)) follow(node, pit);
      }
    }
    pool_.run(static_cast<int>((turns.size() + kPerTask - 1) / kPerTask),
              [&](int task, int worker) {
                throw_if_interrupted();
                if (settings_.seconds > 0 && clock_.seconds() > settings_.seconds)
                  throw OutOfBudget{"time"};
                const size_t first = task * kPerTask;
                agents_[worker]->choose(
                    std::span(turns).subspan(first, std::min(kPerTask, turns.size() - first)));
              });
    decisions += std::ssize(turns);
    for (size_t i = 0; i < turns.size(); ++i) follow(asked[i], turns[i].move);
    return !taken.empty();
  }

  /// Where the agent's table decided the line, the opponent must play perfectly to keep the result.
  /// Elsewhere any move keeps it.
  GameRecord play_to_the_end(uint32_t node) {
    GameRecord record = graph_.line_to(node);
    record.players[settings_.seat] = player_.name;
    record.players[1 - settings_.seat] = "challenger";
    Random unused;
    for (Table table = graph_.table(node); !table.position.is_over();
         table.play(rules_, record.moves.back())) {
      if (table.seat == settings_.seat) {
        record.moves.push_back(agents_[0]->move_in(table.position, unused));
      } else if (player_.table && player_.table->covers(table.position)) {
        record.moves.push_back(player_.table->best_move(table.position));
      } else {
        record.moves.push_back(*legal_moves(table.position));
      }
    }
    return record;
  }

  Rules rules_;
  const Player& player_;
  const CertifySettings& settings_;
  ThreadPool& pool_;
  Stopwatch clock_;
  std::vector<std::unique_ptr<Agent>> agents_;
  Graph graph_;
  std::array<std::vector<uint32_t>, 2 * kMaxStones + 1> open_;  ///< By the agent's store lead.
  int worst_ = 2;
  uint32_t worst_node_ = 0;
  std::vector<uint32_t> failures_;
};

}  // namespace

Certificate certify(const Game& game, const Player& player, const CertifySettings& settings,
                    ThreadPool& pool) {
  if (!player.deterministic) {
    throw InputError(
        "cannot certify {}: its move is not a function of the position (use greedy, perfect, "
        "minimax with a depth, or a network with sims)",
        player.name);
  }
  return Walk(game, player, settings, pool).run();
}

Suite find_mistakes(const std::vector<GameRecord>& failures, int seat, Solver& solver,
                    double seconds, ThreadPool& pool) {
  const SolveOptions options = {.pool = &pool, .watch = stop_after(seconds)};
  Suite mistakes;
  std::unordered_set<Position, PositionHash> examined;
  try {
    for (const GameRecord& line : failures) {
      const std::vector<Table> tables = replay(solver.rules(), line);
      for (size_t ply = line.moves.size(); ply-- > 0;) {
        if (tables[ply].seat != seat) continue;
        if (!examined.insert(tables[ply].position).second) break;
        const SolvedPosition solved = solve_every_move(solver, tables[ply].position, options);
        if (!solved.is_blunder(line.moves[ply])) continue;
        mistakes.push_back(solved);
        break;
      }
    }
  } catch (const OutOfTime&) {
    return mistakes;
  }
  return mistakes;
}

}  // namespace kalaha
