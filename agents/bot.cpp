#include "agents/bot.h"

#include "agents/naming/player_factory.h"
#include "env/notation.h"
#include "support/system/machine.h"

namespace kalaha {
namespace {

void check_playable(const Rules& rules, Position position) {
  check_fits(rules, position);
  check_not_over(position);
}

}  // namespace

struct Bot::Parts {
  Game game;
  Random random;
  std::unique_ptr<Agent> agent = nullptr;
};

Bot::Bot(const std::string& agent, const std::optional<Game>& game, uint64_t seed)
    : Bot(parse_agent(agent), game ? exactly(*game) : GameOptions(), seed) {}

Bot::Bot(const AgentSpec& spec, const GameOptions& options, uint64_t seed)
    : parts_(std::make_unique<Parts>(
          Parts{choose_game(options, games_declared_by({spec}), ignore_notice), Random(seed)})) {
  ThreadPool pool(builds_table(spec) ? available_threads() : 1);
  const SolverResources resources = {&pool, default_memory_budget(), {}, {cache_folder()}};
  parts_->agent = PlayerFactory(parts_->game, resources, Purpose::kPlaying).prepare(spec).make();
}

Bot::Bot(Bot&& other) noexcept = default;
Bot& Bot::operator=(Bot&& other) noexcept = default;
Bot::~Bot() = default;

const Game& Bot::game() const { return parts_->game; }

void Bot::reseed(uint64_t seed) { parts_->random = Random(seed); }

int Bot::move(Position position) {
  check_playable(game().rules, position);
  return parts_->agent->move_in(position, parts_->random);
}

Analysis Bot::analyze(Position position) {
  check_playable(game().rules, position);
  return parts_->agent->analyze(position, parts_->random);
}

}  // namespace kalaha
