// A network's weights with the game that they are for, and the file that holds them.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "env/game_choice.h"
#include "models/shape.h"
#include "support/system/files.h"

namespace kalaha {

constexpr std::string_view kModelFileName = "model.safetensors";

struct Model {
  Game game;
  NetworkShape shape;
  std::vector<float> weights;     ///< Laid out by `layout_of`.
  int64_t games = 0;              ///< Self-play games behind these weights.
  bool read_from_halves = false;  ///< Its file had 16-bit weights.
  /// In order of name. Empty for a gated network, whose tensors follow from its shape.
  std::vector<Parameter> tensors = {};
};

std::vector<Parameter> layout_of(const Model& model);

/// For a module's weights. Throws InputError that names the first tensor in which they differ.
void check_same_tensors(const Model& model, const std::vector<Parameter>& of_module);

/// Throws InputError, which says how to go on in Python, if the network is a user's module.
void refuse_module(const NetworkShape& shape);
/// Throws InputError, which says why `form` cannot hold it, if the network is of another type.
void require_gated(const Model& model, std::string_view form);

/// An untrained gated network: it plays almost evenly and values everything near zero.
Model initial_model(const Game& game, const NetworkShape& shape, Random random);

/// `model` for a start with another number of stones. In a gated network, counts that it never saw
/// get the embedding of the largest one that it did. Any other keeps its weights.
Model with_stones(const Model& model, int stones, const std::vector<int>& more_stones = {});

/// `model` with `stones` as its own count, and all that it knew as its others. Throws InputError
/// for a count that it never learned, which no model may claim.
Model starting_with(const Model& model, int stones);

/// A gated `model` inside a network that is at least as wide and as deep. It predicts the same, and
/// the new units are ready to learn.
Model grown(const Model& model, int width, int blocks, Random random);

/// A gated `model` with or without the doubt's weights. New ones are 0, and ready to learn.
Model with_doubt(Model model, bool has_doubt);

/// The embedding's table with each row's share of the slope added in.
std::vector<float> folded_embedding(const Model& model);

std::string serialize(const Model& model);
/// The same with each weight rounded to 16 bits. Throws InputError if one is too large for that.
std::string serialize_in_halves(const Model& model);
/// The weights as IEEE 754 numbers of 16 bits, if that loses nothing. Otherwise it is empty.
std::vector<uint16_t> exact_halves(const Model& model);
/// Throws InputError that names the fault.
Model parse_model(std::string_view bytes);
/// Throws InputError if `load_model` would refuse its file.
void check_can_be_stored(const Model& model);

/// Tells models apart by their game, their shape and every weight.
uint32_t checksum_of(const Model& model);

/// The model as `choose_game` sees it.
DeclaredGame game_declared_by(const Model& model, std::string name);

/// `path` is a model file, a checkpoint or a run folder.
Model load_model(const Path& path);

/// The rules that models ship for, inside the program.
std::vector<Rules> pretrained_rules();
/// Of those, the ones whose models have least to unlearn under `rules`, on the same board.
std::optional<Rules> nearest_pretrained_rules(const Rules& rules);

/// With a limit in time a small model plays better, as it searches more positions.
enum class ModelSize : uint8_t { kLarge, kSmall };

/// The model that ships for these rules, or null. It is read once, and then stays.
const Model* shipped_model(const Rules& rules, ModelSize size);
/// The same, to play `game`. Throws NoPretrainedModel if there is none, or if it has not learned
/// the game's stones.
const Model& shipped_model_for(const Game& game, ModelSize size);
/// A copy of the large one.
std::optional<Model> pretrained_model(const Rules& rules);

/// Such as "this trains one in seconds: kalaha train ...", with `program` for `kalaha`.
std::string how_to_train(const Game& game, std::string_view program = "kalaha");

/// Its message ends with `how_to_train`.
class NoPretrainedModel : public InputError {
 public:
  explicit NoPretrainedModel(const Game& game)
      : InputError("no pretrained model ships for {}; {}", to_string(game), how_to_train(game)),
        game_(game) {}
  const Game& game() const { return game_; }

 private:
  Game game_;
};

}  // namespace kalaha
