// How a run's state is spread over the ranks, and brought together again for a checkpoint.
#pragma once

#include "training/cluster/cluster.h"
#include "training/run_state.h"

namespace kalaha {

/// Throws InputError if the config has too little of something for each rank to get some.
void check_divisible(const Config& config, int ranks);

/// The samples of all ranks in a whole state, oldest first.
std::vector<Sample> samples_by_age(const RunState& whole);

/// Splits a whole state into `ranks` shares. One that has so many already stays as it is, so the
/// run goes on exactly. Otherwise the samples are dealt out in order of age.
void regroup(RunState& whole, int ranks);

/// On the first rank: sends the others their shares of a whole state, and keeps its own.
void deal_out(RunState& state, Cluster& cluster);
/// On each other rank: waits for `deal_out`, and returns the share that it sent.
RunState receive_share(Cluster& cluster);

/// Gives the first rank the shares of the others.
std::vector<Share> gather_shares(const RunState& state, Cluster& cluster);

/// Throws InputError, on the first rank, that names a rank whose `settings` differ from its own.
/// They are lines of `name: value`. Another rank may leave out the last ones, and so accept them.
void check_ranks_agree(const std::string& settings, Cluster& cluster);

}  // namespace kalaha
