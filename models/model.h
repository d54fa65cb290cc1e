// A network's weights with the game that they are for, and the file that holds them.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "env/game_choice.h"
#include "models/shape.h"
#include "support/files.h"

namespace kalaha {

constexpr std::string_view kModelFileName = "model.safetensors";

struct Model {
  Game game;
  NetworkShape shape;
  std::vector<float> weights;  ///< Laid out by `parameters_of`.
  int64_t games = 0;           ///< Self-play games behind these weights.
};

/// Untrained: it plays almost evenly and values everything near zero.
Model initial_model(const Game& game, const NetworkShape& shape, Random random);

/// `model` for a start with another number of stones. Counts that it never saw get the embedding
/// of the largest one that it did.
Model with_stones(const Model& model, int stones, const std::vector<int>& more_stones = {});

/// The embedding's table with each row's share of the slope added in.
std::vector<float> folded_embedding(const Model& model);

std::string serialize(const Model& model);
/// Throws InputError that names the fault.
Model parse_model(std::string_view bytes);

/// The model as `choose_game` sees it.
GameCarrier carrier_of(const Model& model, std::string name);

/// `path` is a model file, a checkpoint or a run folder.
Model load_model(const Path& path);

/// The model that ships inside the program for these rules, if there is one.
std::optional<Model> pretrained_model(const Rules& rules);

/// A smaller one beside it. With a limit in time it plays better, as it searches more positions.
std::optional<Model> small_pretrained_model(const Rules& rules);

class NoPretrainedModel : public InputError {
 public:
  using InputError::InputError;
};

/// The same, but throws NoPretrainedModel if there is none.
Model require_pretrained_model(const Game& game);

}  // namespace kalaha
