// One question to the solver, which may be stopped and resumed.
#pragma once

#include "agents/exact/growing_solver.h"

namespace kalaha {

struct ProofRequest {
  Position position;
  std::optional<int> at_least = std::nullopt;  ///< Asks only for this margin, and not the values.
  bool best_only = false;
  Path state = {};  ///< A folder that keeps the work for a resume; empty for none.
};

/// What the work so far has shown, and what it took, over all resumes.
struct Headway {
  int low = 0;  ///< Bounds on the mover's final margin.
  int high = 0;
  uint64_t nodes = 0;
  double seconds = 0;  ///< Without those for the endgame table.
};

struct Proof {
  Headway headway;
  bool is_finished = false;
  /// If it is finished: the values, or else a move that reaches the margin, if there is one.
  Analysis analysis;
  /// If the values are not finished: the bounds on the move that was being solved, if any.
  std::optional<SolveProgress> under_way = std::nullopt;
};

/// Reads `ProofRequest::at_least`.
int parse_margin(std::string_view text);

/// Whether the mover can reach the margin that was asked for; nothing if the work was stopped.
std::optional<bool> verdict_of(const ProofRequest& request, const Proof& proof);

/// After a stop it keeps what it has shown, in the result and in the request's folder. Throws
/// InputError if that holds anything but whole work on the same question.
Proof prove(const ProofRequest& request, GrowingSolver& solver, ThreadPool& pool,
            const Notify& progress);

/// Such as "the value is +8; pit 3 is between -4 and +8".
std::string proven_so_far(const Proof& proof);

}  // namespace kalaha
