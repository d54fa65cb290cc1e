// The constants of the tuned search. tools/tune_search.cpp finds them, and formulas.h uses them.
#pragma once

namespace kalaha {

struct TunedConstants {
  /// An unvisited move's q is the node's value, less this for each logit that it trails the best
  /// by.
  float stones_per_logit = 0.61F;
  /// With a doubt of one stone, a move that trails by this many stones matters e times less.
  float temperature = 0.66F;
  /// The root's is this many times as high, since its moves are the ones to be told apart.
  float root_breadth = 1.8F;
  /// The power of a line's doubt in the share of the visits that it gets.
  float pull_of_doubt = 2.2F;
  /// The network's own value of a node weighs as much as this many visits of equal doubt.
  float own_visits = 0.36F;
  /// In a node's value, this many visits halve the temperature. So long searches become exact.
  float visits_to_cool = 90;
  /// What a logit is still worth, in stones, when the move is chosen.
  float prior_in_choice = 0.075F;
  /// A network without doubt is taken to err by one stone for this many that are in play, and
  /// by twice as much with relays.
  float stones_per_doubt = 29;
};

}  // namespace kalaha
