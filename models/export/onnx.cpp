// The network as an ONNX graph, with the encoding of positions and the masking of moves inside it.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <limits>

#include "models/export/export.h"
#include "models/weights.h"
#include "support/formats/onnx_graph.h"

namespace kalaha {
namespace {

using Type = OnnxGraph::Type;
using Value = std::string;
using Integers = std::vector<int32_t>;

constexpr float kMaskedLogit = -1e9F;

Integers counting(int first, int count, int step = 1) {
  Integers numbers(count);
  for (int i = 0; i < count; ++i) numbers[i] = first + i * step;
  return numbers;
}

class Exporter {
 public:
  explicit Exporter(const Model& model)
      : model_(model),
        weights_(weights_of(model)),
        encoder_(model.game, model.shape),
        pits_(model.game.rules.pits()) {}

  std::string run() {
    const Value position = graph_.input("position", Type::kInt32, {2 * pits_ + 2});
    const Value own = columns(position, counting(0, pits_));
    const Value opposite = columns(position, counting(pits_ + 1, pits_));
    const Value both = graph_.node("Concat", {own, opposite}, {{"axis", 1}});
    const Value lead =
        graph_.node("Sub", {columns(position, {pits_}), columns(position, {2 * pits_ + 1})});
    const Value hidden = blocks(embed(both, lead));
    const Value outputs = linear(hidden, weights_.head, weights_.head_bias);
    const Ending ending = ending_of(own, opposite, lead);
    add_policy(columns(outputs, counting(0, pits_)), own, ending);
    const Value limit = has_margins() ? graph_.sum(graph_.cast(both, Type::kFloat), true)
                                      : graph_.scalar(kWinWorth);
    add_value(columns(outputs, {pits_}), limit, lead, ending);
    if (model_.shape.has_doubt)
      add_doubt(linear(hidden, weights_.doubt, weights_.doubt_bias), limit, ending);
    return graph_.model(
        "position: the mover's pits in sowing order, the mover's store, then the opponent's. "
        "policy: column 0 is pit 1. value: the mover's final margin.",
        {{"format", "kalaha-onnx"},
         {"format_version", "1"},
         {"game", to_string(model_.game)},
         {"known_stones",
          fmt::format("{}", fmt::join(known_stones(model_.game, model_.shape), ","))},
         {"value", value_kind_names()[size_t(model_.shape.value)]}});
  }

 private:
  struct Ending {
    Value is_over;
    Value margin;
  };

  /// A game with an empty side is over, and the rules give its margin.
  Ending ending_of(const Value& own, const Value& opposite, const Value& lead) {
    const Value near = graph_.sum(graph_.cast(own, Type::kFloat), true);
    const Value far = graph_.sum(graph_.cast(opposite, Type::kFloat), true);
    const bool to_owner = model_.game.rules.switches().leftovers == Leftovers::kOwner;
    const Value leftovers = graph_.node("Sub", {to_owner ? near : far, to_owner ? far : near});
    return {graph_.node("Less", {graph_.node("Min", {near, far}), graph_.scalar(1)}),
            graph_.node("Add", {graph_.cast(lead, Type::kFloat), leftovers})};
  }
  Value at_the_end(const Ending& ending, const Value& then, const Value& otherwise) {
    return graph_.node("Where", {ending.is_over, then, otherwise});
  }

  Value columns(const Value& matrix, const Integers& which) {
    return graph_.node("Gather", {matrix, graph_.integers(which)}, {{"axis", 1}});
  }
  Value clamp(const Value& numbers, int low, int high) {
    return graph_.node(
        "Min", {graph_.node("Max", {numbers, graph_.integers({low})}), graph_.integers({high})});
  }
  Value constant(const MatrixView& matrix) {
    return graph_.floats(matrix.numbers, {matrix.rows, matrix.columns});
  }
  Value linear(const Value& inputs, const MatrixView& matrix, const MatrixView& bias) {
    return graph_.node("Gemm", {inputs, constant(matrix), constant(bias)});
  }
  bool has_margins() const { return model_.shape.value == ValueKind::kMargin; }

  /// `Encoder`'s capture inputs. Tables say, for each pit and count, where the last stone lands,
  /// what that pit must hold beforehand to capture, and what the sowing adds opposite.
  Value captures(const Value& both) {
    const int counts = 2 * pits_ + 3;  // More than one lap never captures, so those share an entry.
    std::array<Integers, 4> tables;
    for (int side = 0; side < 2; ++side) {
      for (int entry = 0; entry < pits_ * counts; ++entry) {
        const Side before = in_pit(entry / counts, entry % counts);
        const Sowing& sowing = model_.game.rules.sowing(entry / counts, entry % counts);
        const bool can = sowing.landing < Sowing::kInStore &&
                         stones_in(before + sowing.own, sowing.landing) == 1;
        const int landing = can ? sowing.landing : 0;
        const int facing = pits_ - 1 - landing;
        tables[0].push_back(side * pits_ + landing);
        tables[1].push_back(can ? stones_in(before, landing) : -1);
        tables[2].push_back((1 - side) * pits_ + facing);
        tables[3].push_back(stones_in(sowing.opponent, facing) + 1);
      }
    }
    const Value entries = graph_.node(
        "Add", {clamp(both, 0, counts - 1), graph_.integers(counting(0, 2 * pits_, counts))});
    const auto look_up = [&](int table) {
      return graph_.node("Gather", {graph_.integers(tables[table]), entries});
    };
    const auto stones_at = [&](int table) {
      return graph_.node("GatherElements", {both, look_up(table)}, {{"axis", 1}});
    };
    const Value alone = graph_.cast(graph_.node("Equal", {stones_at(0), look_up(1)}), Type::kInt32);
    const Value taken = clamp(graph_.node("Add", {stones_at(2), look_up(3)}), 0, kLargestCapture);
    return graph_.node("Mul", {alone, taken});
  }

  Value embed(const Value& both, const Value& lead) {
    const int total = encoder_.total();
    std::vector<Value> inputs = {clamp(both, 0, total), captures(both)};
    if (model_.shape.value == ValueKind::kOutcome) inputs.push_back(clamp(lead, -total, total));
    Integers zero_rows(encoder_.inputs());
    for (int i = 0; i < encoder_.inputs(); ++i)
      zero_rows[i] = encoder_.first_row(i) + encoder_.zero_of(i);
    const Value rows = graph_.node(
        "Add", {graph_.node("Concat", inputs, {{"axis", 1}}), graph_.integers(zero_rows)});
    const Value table =
        graph_.floats(folded_embedding(model_), {encoder_.rows(), model_.shape.width});
    return graph_.sum(graph_.node("Gather", {table, rows}), false);
  }

  Value blocks(Value hidden) {
    const int width = model_.shape.width;
    for (const auto& block : weights_.blocks) {
      const Value wide = linear(hidden, block.in, block.bias);
      const Value gated =
          graph_.node("Mul", {graph_.node("Relu", {columns(wide, counting(0, width))}),
                              columns(wide, counting(width, width))});
      hidden = graph_.node("Add", {hidden, graph_.node("MatMul", {gated, constant(block.out)})});
    }
    return hidden;
  }

  void add_policy(const Value& logits, const Value& own, const Ending& ending) {
    const Value legal =
        at_the_end(ending, graph_.scalar(0), graph_.cast(clamp(own, 0, 1), Type::kFloat));
    const Value mask = graph_.node(
        "Mul", {graph_.node("Sub", {graph_.scalar(1), legal}), graph_.scalar(kMaskedLogit)});
    const Value policy =
        graph_.node("Softmax", {graph_.node("Add", {logits, mask})}, {{"axis", 1}});
    graph_.output("policy", graph_.node("Mul", {policy, legal}), {pits_});
  }

  /// An outcome network knows no margins, so its value is NaN, and its view is a third output.
  void add_value(const Value& raw, const Value& limit, const Value& lead, const Ending& ending) {
    const bool margins = has_margins();
    const Value scaled = graph_.node("Mul", {raw, graph_.scalar(kValueScale)});
    const Value predicted =
        graph_.node("Min", {graph_.node("Max", {scaled, graph_.node("Neg", {limit})}), limit});
    const Value stores = margins ? graph_.cast(lead, Type::kFloat)
                                 : graph_.scalar(std::numeric_limits<float>::quiet_NaN());
    const Value value = graph_.node("Add", {predicted, stores});
    graph_.output("value", graph_.sum(at_the_end(ending, ending.margin, value), false), {});
    if (margins) return;
    const Value outcome = at_the_end(ending, graph_.node("Sign", {ending.margin}),
                                     graph_.node("Div", {predicted, limit}));
    graph_.output("outcome", graph_.sum(outcome, false), {});
  }

  /// `doubt_of`, in the units of the value or the outcome.
  void add_doubt(const Value& log_doubt, const Value& limit, const Ending& ending) {
    const Value stones =
        graph_.node("Min", {graph_.node("Exp", {log_doubt}), graph_.node("Add", {limit, limit})});
    const Value doubt = has_margins() ? stones : graph_.node("Div", {stones, limit});
    graph_.output("doubt", graph_.sum(at_the_end(ending, graph_.scalar(0), doubt), false), {});
  }

  const Model& model_;
  Weights<MatrixView> weights_;
  Encoder encoder_;
  int pits_;
  OnnxGraph graph_;
};

}  // namespace

std::string to_onnx(const Model& model) {
  require_gated(model, "the ONNX graph");
  if (model.game.rules.has_relay()) {
    throw InputError(
        "cannot export {} as ONNX: with relay sowing the network's inputs come from playing each "
        "move out, lap after lap, which this graph cannot do; a .html game, a .safetensors model "
        "and the C library all can",
        to_string(model.game.rules.switches()));
  }
  return Exporter(model).run();
}

}  // namespace kalaha
