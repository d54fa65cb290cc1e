// Whether a suite stands for a whole game or only for its end, and so what a verdict may rest on.
//
// In a large game only endgames can be solved. An agent can be all but perfect in those, and still
// lose its games long before them.
#pragma once

#include "evaluation/truth/suite_score.h"

namespace kalaha {

/// How many stones a suite's positions have in play. All are 0 if there is no suite.
struct Reach {
  int fewest = 0;
  int most = 0;
  int early = 0;  ///< One position in twenty has at least so many.
};
Reach reach_of(std::vector<int> stones_in_play);
Reach reach_of(const Suite& suite);

enum class Basis : uint8_t { kSuite, kMatches };
inline const char* to_string(Basis basis) { return basis == Basis::kSuite ? "suite" : "matches"; }

/// The suite, if it covers the game: its early positions have over half of the stones in play.
Basis basis_for(const Game& game, const Reach& reach);

/// For a suite that does not: such as "endgames, with 5 to 18 of the 98 stones in play". Empty for
/// one that does, and if there is none.
std::string describe_endgames(const Game& game, const Reach& reach);

}  // namespace kalaha
