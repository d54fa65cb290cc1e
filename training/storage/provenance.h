// What a run's config does not tell: the hardware that trained it, and what its named files held.
#pragma once

#include <set>

#include "training/named_files.h"

namespace kalaha {

constexpr std::string_view kProvenanceFileName = "provenance.json";

struct Hardware {
  std::string processor;  ///< With the instruction set that ran.
  std::string device;     ///< `cpu` or `cuda`.
  int threads = 0;        ///< Of all ranks.
  auto operator<=>(const Hardware&) const = default;
};
Hardware this_hardware(bool on_gpu, int threads);

struct Provenance {
  std::set<Hardware> hardware;  ///< More than one, if the run was resumed on another.
  Contents contents;
  int tuned_edition = 1;  ///< Of the release that worked on the run last.
};

/// Empty if the run has no whole record. Throws InputError if a later release wrote it.
Provenance read_provenance(const Path& run);
void write_provenance(const Path& run, const Provenance& provenance);

}  // namespace kalaha
