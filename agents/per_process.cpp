#include "agents/per_process.h"

#include "agents/search/search_tree.h"
#include "support/system/ownership.h"

namespace kalaha {
namespace {

class PerProcess : public Agent {
 public:
  explicit PerProcess(std::function<std::unique_ptr<Agent>()> make)
      : make_(std::move(make)), agent_(make_()) {}
  PerProcess(const PerProcess&) = delete;
  PerProcess& operator=(const PerProcess&) = delete;
  ~PerProcess() override { abandon_if_inherited(); }

  void choose(std::span<Turn> turns) override { own().choose(turns); }
  Analysis analyze(Position position, Random& random) override {
    return own().analyze(position, random);
  }
  std::vector<SearchResult> search_results(std::span<const Position> positions) override {
    return own().search_results(positions);
  }
  SearchTree latest_tree() const override { return agent_->latest_tree(); }

 private:
  /// Its destructor would wait for threads that are not here.
  void abandon_if_inherited() {
    if (!owner_.is_this_process()) std::ignore = agent_.release();
  }

  Agent& own() {
    if (owner_.is_this_process()) return *agent_;
    std::unique_ptr<Agent> fresh = make_();
    abandon_if_inherited();
    agent_ = std::move(fresh);
    owner_ = {};
    return *agent_;
  }

  std::function<std::unique_ptr<Agent>()> make_;
  std::unique_ptr<Agent> agent_;
  Owner owner_;
};

}  // namespace

std::unique_ptr<Agent> make_per_process(std::function<std::unique_ptr<Agent>()> make) {
  return std::make_unique<PerProcess>(std::move(make));
}

}  // namespace kalaha
