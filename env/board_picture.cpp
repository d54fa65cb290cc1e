#include "env/board_picture.h"

#include <fmt/format.h>

namespace kalaha {

std::string draw_board(const Rules& rules, Position board, const std::string& near,
                       const std::string& far) {
  const bool clockwise = is_clockwise(rules.switches());  // Then the near store is on the left.
  const int pits = rules.pits();
  std::array<std::string, 4> cells;  // Far numbers, far stones, near stones, near numbers.
  std::string edge = "+-----+";
  for (int column = 0; column < pits; ++column) {
    const int pit = clockwise ? pits - 1 - column : column;
    cells[0] += fmt::format("{:>3}  ", pits - pit);
    cells[1] += fmt::format("{:>3} |", stones_in(board.opponent, pits - 1 - pit));
    cells[2] += fmt::format("{:>3} |", stones_in(board.own, pit));
    cells[3] += fmt::format("{:>3}  ", pit + 1);
    edge += "----+";
  }
  return fmt::format(
      "       {0}        {8} {6}\n{4}-----+\n|     |{1}     |\n| {10:>3} {5} {11:>3} |\n|     |{2} "
      "    |\n{4}-----+\n       {3}        {9} {7}",
      cells[0], cells[1], cells[2], cells[3], edge, edge.substr(6), far, near,
      clockwise ? "-->" : "<--", clockwise ? "<--" : "-->",
      store_of(clockwise ? board.own : board.opponent),
      store_of(clockwise ? board.opponent : board.own));
}

}  // namespace kalaha
