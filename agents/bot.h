// The short way from a program of your own to a move.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "agents/agent.h"

namespace kalaha {

struct AgentSpec;
struct GameOptions;

/// Any agent that the command line knows. Use one from one thread at a time.
class Bot {
 public:
  /// `agent` is a name such as `pretrained`, `my.safetensors:time=100ms` or `minimax:6`. The game
  /// defaults to the model's. Throws InputError, whose message names the cause.
  explicit Bot(const std::string& agent, const std::optional<Game>& game = std::nullopt,
               uint64_t seed = 1);
  /// For the bindings, and no part of the public interface.
  Bot(const AgentSpec& spec, const GameOptions& options, uint64_t seed);
  Bot(Bot&& other) noexcept;
  Bot& operator=(Bot&& other) noexcept;
  ~Bot();

  const Game& game() const;
  /// Starts its random choices anew, as if it had been made with this seed.
  void reseed(uint64_t seed);

  // These throw InputError if the game is over, or the position is not of this board.

  /// A pit, counted from 0 as `play` takes it.
  int move(Position position);
  Analysis analyze(Position position);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace kalaha
