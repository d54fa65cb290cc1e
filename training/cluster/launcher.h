// What a launcher such as mpirun or srun says of the job, through the environment.
#pragma once

#include <optional>
#include <string>

namespace kalaha {

/// Whether to start MPI. One process needs none, and some launchers give it none that works.
bool is_one_of_several_ranks();

/// Throws InputError if the launcher started more processes than the `ranks` that found each other.
/// Each would otherwise train alone, in the same folder.
void check_all_joined(int ranks);

struct JobArray {
  std::string name;  ///< The same for all its tasks, and another once it is queued again.
  int tasks = 1;
};
/// Nothing unless this is a task of a Slurm array.
std::optional<JobArray> job_array();

/// Makes the programs that this one starts train alone, and not as ranks of its job.
void keep_children_out_of_the_job();

}  // namespace kalaha
