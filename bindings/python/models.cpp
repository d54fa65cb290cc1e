// Models as flat arrays of weights, for `kalaha.torch`.
#include "agents/naming/agent_spec.h"
#include "bindings/python/network.h"
#include "models/encoder.h"
#include "support/mapped.h"

namespace kalaha::python {
namespace {

/// A network without its weights.
struct Layout {
  Game game;
  NetworkShape shape;

  Tensors tensors() const {
    return mapped(gated_layout(game, shape),
                  [](const Parameter& part) { return std::pair(part.name, part.shape); });
  }

  std::pair<Array<int32_t>, Array<float>> encode(const Given<int64_t, 2>& positions) const {
    const Encoder encoder(game, shape);
    std::pair inputs = {new_array<int32_t>({positions.shape(0), size_t(encoder.inputs())}),
                        new_array<float>({positions.shape(0), size_t(encoder.inputs())})};
    encoder.write_inputs(positions_in(game.rules, positions), inputs.first.data(),
                         inputs.second.data());
    return inputs;
  }

  /// Only what can be read again is handed out. Halves are used only if they lose nothing.
  nb::bytes file_of(const Given<float, 1>& weights, int64_t games, bool prefer_halves) const {
    if (weights.size() != count_weights(gated_layout(game, shape)))
      throw InputError("the weights do not fit the network's shape");
    const Model model = {game, shape, {weights.data(), weights.data() + weights.size()}, games};
    const bool in_halves = prefer_halves && !exact_halves(model).empty();
    const std::string bytes = in_halves ? serialize_in_halves(model) : serialize(model);
    in_context("cannot use the model", [&] { return parse_model(bytes); });
    return python_bytes(bytes);
  }
};

auto load(const Path& name, const std::optional<Game>& wanted) {
  const AgentSpec spec = parse_model_name(name.string());
  const Game game = choose_game(options_for(wanted), games_declared_by({spec}), ignore_notice);
  const Model& whole = model_of(spec, game);
  require_gated(whole, "kalaha.torch.Network");
  const Model model = starting_with(whole, game.stones);
  // How `pretrained` is kept inside the library is not its users' concern.
  return std::tuple(Layout{model.game, model.shape}, copy_of(model.weights), model.games,
                    spec.model && whole.read_from_halves);
}

}  // namespace

void bind_models(nb::module_& module) {
  using Text = const std::string&;
  module.attr("VALUE_SCALE") = kValueScale;
  module.def("stones_per_unit",
             [](Text value) { return stones_per_unit(parse_value_kind(value)); });
  nb::class_<Layout>(module, "Layout")
      .def("__init__",
           [](Layout* layout, const Game& game, Text width, Text blocks, Text value, Text more,
              bool doubt) {
             new (layout) Layout{game, parse_shape(width, blocks, value, more)};
             layout->shape.has_doubt = doubt;
           })
      .def("game", [](const Layout& layout) { return layout.game; })
      .def("shape",
           [](const Layout& layout) {
             const NetworkShape& shape = layout.shape;
             return std::tuple(shape.width, shape.blocks, value_kind_names()[size_t(shape.value)],
                               shape.more_stones, shape.has_doubt);
           })
      .def("tensors", &Layout::tensors)
      .def("encode", &Layout::encode)
      .def("file_of", &Layout::file_of)
      .def("initial_weights", [](const Layout& layout, uint64_t seed) {
        return copy_of(initial_model(layout.game, layout.shape, Random(seed)).weights);
      });
  module.def("load", &load);
  module.def("write_file", [](const Path& path, const nb::bytes& bytes) {
    check_output_path(path, true);
    write_atomically(path, {{bytes.c_str(), bytes.size()}});
  });
}

}  // namespace kalaha::python
