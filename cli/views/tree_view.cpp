// A search's tree as a file: JSON for programs, or Graphviz for the eye.
#include <fmt/ranges.h>

#include "cli/views/views.h"
#include "env/notation.h"
#include "support/stop.h"
#include "support/text/numbers.h"
#include "support/text/text.h"

namespace kalaha {
namespace {

constexpr int kTreeFormat = 1;

Json entry_json(const Rules& rules, size_t id, const TreeEntry& entry) {
  const std::vector<int> pits = from_one(entry.pits);
  Json priors = Json::array();
  for (int pit = 0; pit < rules.pits(); ++pit) priors.push_back(json_number(entry.priors[pit]));
  return {{"id", id},
          {"parent", id == 0 ? Json() : Json(entry.parent)},
          {"pit", id == 0 ? Json() : Json(pits[0])},
          {"forced", std::vector<int>(pits.begin() + int(id > 0), pits.end())},
          {"position", to_string(rules, entry.position)},
          {"seat", entry.seat},
          {"over", entry.position.is_over()},
          {"visits", entry.visits},
          {"prior", json_number(entry.prior)},
          {"value", json_number(entry.value)},
          {"predicted", json_number(entry.predicted)},
          {"exact", entry.is_exact},
          {"priors", priors}};
}

/// For a label in quotes, where Graphviz reads backslashes and entities.
std::string dot_text(std::string_view text) {
  return replace_all(replace_all(replace_all(text, "\\", "\\\\"), "\"", "\\\""), "&", "&amp;");
}

/// Such as `4 4 0 5 [1]`.
std::string side_text(const Rules& rules, Side side) {
  std::string text;
  for (int pit = 0; pit < rules.pits(); ++pit) text += fmt::format("{} ", stones_in(side, pit));
  return fmt::format("{}[{}]", text, store_of(side));
}

std::string dot_node(const Rules& rules, size_t id, const TreeEntry& entry) {
  const Position board = entry.seat == 0 ? entry.position : entry.position.flipped();
  std::string label = fmt::format("{}\\n{}\\n{}", side_text(rules, board.own),
                                  side_text(rules, board.opponent), counted(entry.visits, "visit"));
  if (entry.value)
    label += fmt::format(", {} {:+.2f}", entry.is_exact ? "exact" : "q", *entry.value);
  if (entry.predicted) label += fmt::format("\\nv {:+.2f}", *entry.predicted);
  const char* const colour = entry.position.is_over() ? "#e6e6e6"
                             : entry.seat == 0        ? "#d5ece6"
                                                      : "#f7ddd3";
  return fmt::format("  n{} [label=\"{}\", fillcolor=\"{}\"];\n", id, label, colour);
}

}  // namespace

// A node at a time, since a tree can have millions.
void write_tree_json(const TreeView& tree, const Path& path) {
  std::string text = Json({{"format_version", kTreeFormat},
                           {"game", to_string(tree.game)},
                           {"agent", tree.agent},
                           {"values", value_kind_names()[size_t(tree.kind)]},
                           {"line", from_one(tree.line)},
                           {"nodes", Json::array()}})
                         .dump();
  text.resize(text.rfind(']'));
  NewFile file(path);
  for (size_t id = 0; id < tree.entries.size(); ++id) {
    throw_if_stopped();
    text += (id == 0 ? "\n" : ",\n") + entry_json(tree.game.rules, id, tree.entries[id]).dump();
    if (text.size() > size_t{1} << 20) file.add(std::exchange(text, {}));
  }
  file.add(text + "\n]}\n");
  file.finish();
}

void write_tree_dot(const TreeView& tree, const Path& path) {
  std::string text = fmt::format(
      "digraph search {{\n  rankdir=LR; labelloc=t; fontname=\"sans-serif\";\n"
      "  label=\"{} ({})\\n"
      "A box has the pits and [store] of the root's player, then the other's. It is green where "
      "the root's player moves.\\n"
      "q is the search's value and v the network's, as {} for the root's player. An arrow has the "
      "pit and its prior; bold is the expected line.\";\n"
      "  node [shape=box, style=\"filled,rounded\", fontname=\"sans-serif\", fontsize=10];\n"
      "  edge [fontname=\"sans-serif\", fontsize=10];\n",
      dot_text(tree.agent), to_string(tree.game),
      tree.kind == ValueKind::kMargin ? "final margins" : "outcomes from -1 to 1");
  int last_on_line = 0;
  std::span<const int> line = tree.line;
  for (size_t id = 0; id < tree.entries.size(); ++id) {
    throw_if_stopped();
    const TreeEntry& entry = tree.entries[id];
    text += dot_node(tree.game.rules, id, entry);
    if (id == 0) continue;
    const bool expected = entry.parent == last_on_line && !line.empty() && line[0] == entry.pits[0];
    if (expected) {
      last_on_line = static_cast<int>(id);
      line = line.subspan(std::min(line.size(), entry.pits.size()));
    }
    text += fmt::format("  n{} -> n{} [label=\"{}{}\"{}];\n", entry.parent, id,
                        fmt::join(from_one(entry.pits), " "),
                        entry.prior ? fmt::format(" ({:.0f}%)", 100 * *entry.prior) : "",
                        expected ? ", penwidth=3" : "");
  }
  write_atomically(path, {text, "}\n"});
}

}  // namespace kalaha
