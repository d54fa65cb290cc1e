#include "support/system/ownership.h"

#include <pthread.h>
#include <unistd.h>

#include <utility>
#include <vector>

namespace kalaha {
namespace {

struct Belongings {
  std::mutex mutex;
  std::vector<int> descriptors;
  uint64_t forks = 0;  ///< Between the first process and this one.
};

Belongings& belongings() {
  // Never freed, since a host may exit while another of its threads is still at work.
  static Belongings& all = *new Belongings();
  return all;
}

void disown_in_child() {
  Belongings& all = belongings();
  for (const int number : all.descriptors) close(number);
  all.descriptors.clear();
  ++all.forks;
  all.mutex.unlock();
}

/// The same, once it is sure to hear of each fork.
Belongings& watched_belongings() {
  [[maybe_unused]] static const int registered = pthread_atfork(
      [] { belongings().mutex.lock(); }, [] { belongings().mutex.unlock(); }, disown_in_child);
  return belongings();
}

}  // namespace

Owner::Owner() : forks_(watched_belongings().forks) {}

bool Owner::is_this_process() const { return forks_ == belongings().forks; }

NoForks hold_forks() { return NoForks(watched_belongings().mutex); }

OwnedDescriptor::OwnedDescriptor(int number, const NoForks& /*held*/) : number_(number) {
  if (number >= 0) belongings().descriptors.push_back(number);
}

OwnedDescriptor::OwnedDescriptor(OwnedDescriptor&& other) noexcept
    : number_(std::exchange(other.number_, -1)), owner_(other.owner_) {}

OwnedDescriptor& OwnedDescriptor::operator=(OwnedDescriptor&& other) noexcept {
  std::swap(number_, other.number_);
  std::swap(owner_, other.owner_);
  return *this;
}

OwnedDescriptor::~OwnedDescriptor() {
  if (!is_open()) return;
  const NoForks held = hold_forks();
  std::erase(belongings().descriptors, number_);
  close(number_);
}

}  // namespace kalaha
