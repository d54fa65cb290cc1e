// A search's tree as a file: JSON for programs, or Graphviz for the eye.
#pragma once

#include "agents/agent.h"
#include "agents/search/search_tree.h"
#include "support/system/files.h"

namespace kalaha {

struct TreeView {
  Game game;
  std::string agent;
  ValueKind kind;
  std::vector<int> line;  ///< As in an Analysis.
  std::vector<TreeEntry> entries;
};

void write_tree_json(const TreeView& tree, const Path& path);
void write_tree_dot(const TreeView& tree, const Path& path);

}  // namespace kalaha
