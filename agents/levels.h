// The ladder of opponents for people: in the terminal, the browser game, Python and C alike.
#pragma once

#include <array>

namespace kalaha {

/// The network alone already beats most people, so the low levels hold back.
struct Level {
  double gift;        ///< The share of its moves that store as little as they can.
  double slip;        ///< The share of the others that are random.
  int simulations;    ///< Of the tuned search, for the rest.
  int minimax_depth;  ///< In its place, for games that have no network.
};

constexpr int kMaxLevel = 10;

/// Steps up to the ninth are even in all shipped games. They are made mostly of slips, since more
/// search gains far more with six stones than with three. The top is as much as a browser can
/// search in under a second.
constexpr std::array<Level, kMaxLevel> kLevels = {{{0.3, 1, 0, 1},
                                                   {0, 0.95, 0, 2},
                                                   {0, 0.72, 0, 3},
                                                   {0, 0.53, 0, 4},
                                                   {0, 0.37, 0, 5},
                                                   {0, 0.28, 16, 6},
                                                   {0, 0.17, 16, 8},
                                                   {0, 0.08, 16, 10},
                                                   {0, 0, 16, 12},
                                                   {0, 0, 10'000, 14}}};

}  // namespace kalaha
