// The folder that keeps a proof's work for a resume.
#pragma once

#include <mutex>

#include "agents/exact/guide/guide.h"
#include "evaluation/truth/proof.h"
#include "support/system/locks.h"

namespace kalaha {

/// Facts are only ever appended to their file. A small head, which is replaced whole, says how many
/// of them count and has their checksum, so a kill at any moment leaves the state of the last save.
class ProofState {
 public:
  /// Makes the folder with the headway at the `start`, or opens it, and holds its lock. Throws
  /// InputError if it is in use, damaged or for another `question`, and then changes nothing in it.
  ProofState(Path folder, const Rules& rules, std::string question, const Headway& start);

  const Headway& headway() const { return headway_; }
  /// Tells a new solver all that is saved.
  void restore(Solver& solver) const;
  /// From any thread. It is on the disk after the next `save`.
  void add(const Fact& fact);
  void save(const Headway& headway, Solver& solver);

 private:
  void check_holds_nothing_else() const;
  void read_head();
  void write_head() const;
  void read_facts(const std::function<void(const Fact&)>& take) const;

  Path folder_;
  Rules rules_;
  std::string question_;
  std::optional<FolderLock> lock_;
  Headway headway_;
  uint64_t facts_ = 0;
  uint32_t facts_checksum_ = 0;
  Guide::Lessons lessons_;
  std::string guide_;  ///< The fingerprint of the one that learned them.
  std::mutex mutex_;
  std::vector<Fact> unsaved_;
};

}  // namespace kalaha
