// Suites: positions with the exact value of every move, and the file that holds them.
#pragma once

#include <vector>

#include "env/files/data_file.h"

namespace kalaha {

struct SolvedPosition {
  Position position;
  std::array<int, kMaxPits> values{};  ///< Final margins, for the legal moves.

  int best_value() const;
  /// Whether `pit` turns a win into a draw or a loss, or a draw into a loss.
  bool is_blunder(int pit) const { return result_of(values[pit]) < result_of(best_value()); }
};

using Suite = std::vector<SolvedPosition>;

/// Throws InputError, with the line, for a row that cannot be right.
Suite parse_suite(const Rules& rules, const DataFile& file);
/// The same from a file, which is refused if it names other rules or pits than `game` has.
Suite read_suite(const Game& game, const Path& path);
std::string format_suite(const Game& game, const Suite& suite, std::string_view description);

}  // namespace kalaha
