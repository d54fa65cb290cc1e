#include "evaluation/truth/proof.h"

#include "env/notation.h"
#include "evaluation/truth/proof_state.h"
#include "support/stopwatch.h"

namespace kalaha {
namespace {

/// The table, the memory and the guide are no part of it, since no value depends on them.
std::string question_of(const Rules& rules, const ProofRequest& request) {
  return fmt::format(
      "{} {} under {}",
      request.at_least ? fmt::format("at least {:+} from", *request.at_least) : "the value of",
      to_string(rules, request.position), to_string(rules.switches()));
}

class Prover {
 public:
  Prover(const Rules& rules, const ProofRequest& request, const Notify& progress)
      : request_(request), progress_(progress) {
    const int lead = request.position.store_lead();
    const int stones = request.position.stones_in_play();
    proof_.headway = {lead - stones, lead + stones};
    if (request.state.empty()) return;
    proof_.headway =
        state_.emplace(request.state, rules, question_of(rules, request), proof_.headway).headway();
  }

  const Proof& proof() const { return proof_; }

  void work(GrowingSolver& growing, ThreadPool& pool) {
    Solver* current = nullptr;
    SolveOptions options = {request_.best_only, &pool,
                            [&](const SolveProgress& progress) { watch(*current, progress); }};
    if (state_) options.keep = [this](const Fact& fact) { state_->add(fact); };
    growing.work_on(request_.position, options, [&](Solver& solver, const SolveOptions& given) {
      current = &solver;
      work_with(solver, given);
    });
  }

 private:
  void work_with(Solver& solver, const SolveOptions& options) {
    if (state_) state_->restore(solver);
    earlier_ = proof_.headway;
    first_node_ = solver.nodes();
    clock_.restart();
    next_save_ = 0;
    try {
      answer(solver, options);
    } catch (const Interrupted&) {
      take_stock(solver, true);
      throw;
    }
    proof_.is_finished = true;
    proof_.under_way.reset();
    take_stock(solver, true);
  }

  void answer(Solver& solver, const SolveOptions& options) {
    if (request_.at_least) {
      const Bounds bounds = solver.prove(request_.position, *request_.at_least, options);
      narrow(bounds.low, bounds.high);
      proof_.analysis.move = bounds.move;
    } else {
      const Solution solution = solver.solve(request_.position, options);
      narrow(solution.value, solution.value);
      proof_.analysis = analysis_of(solution);
    }
  }

  void narrow(int low, int high) {
    proof_.headway.low = std::max(proof_.headway.low, low);
    proof_.headway.high = std::min(proof_.headway.high, high);
  }

  /// A save comes soon after the start, so that short calls add up, and later every ten seconds.
  void take_stock(Solver& solver, bool is_last) {
    const double now = clock_.seconds();
    proof_.headway.nodes = earlier_.nodes + solver.nodes() - first_node_;
    proof_.headway.seconds = earlier_.seconds + now;
    if (!state_ || (now < next_save_ && !is_last)) return;
    state_->save(proof_.headway, solver);
    next_save_ = clock_.seconds() + std::clamp(now / 4, 0.05, 10.0);
  }

  void watch(Solver& solver, const SolveProgress& progress) {
    if (progress.pit == kNoMove) narrow(progress.low, progress.high);
    if (progress.pit != kNoMove && !request_.at_least) proof_.under_way = progress;
    take_stock(solver, false);
    progress_(fmt::format("solving for {}: {} ({} nodes{})",
                          format_duration(proof_.headway.seconds), proven_so_far(proof_),
                          abbreviate(double(proof_.headway.nodes)),
                          progress.is_rehearsing ? ", rehearsing" : ""));
  }

  const ProofRequest& request_;
  const Notify& progress_;
  std::optional<ProofState> state_;
  Proof proof_;
  Headway earlier_;
  uint64_t first_node_ = 0;
  Stopwatch clock_;
  double next_save_ = 0;
};

}  // namespace

int parse_margin(std::string_view text) { return parse_int(text, -kMaxStones, kMaxStones); }

std::optional<bool> verdict_of(const ProofRequest& request, const Proof& proof) {
  if (!proof.is_finished || !request.at_least) return std::nullopt;
  return proof.headway.low >= *request.at_least;
}

Proof prove(const ProofRequest& request, GrowingSolver& solver, ThreadPool& pool,
            const Notify& progress) {
  const Position position = request.position;
  if (position.is_over())
    return {{position.store_lead(), position.store_lead()}, true, final_analysis(position)};
  Prover prover(solver.rules(), request, progress);
  return keeping(
      [&] {
        throw_if_stopped();
        prover.work(solver, pool);
      },
      [&] { return prover.proof(); });
}

std::string proven_so_far(const Proof& proof) {
  std::string words = describe_bounds(kNoMove, proof.headway.low, proof.headway.high);
  if (const auto& move = proof.under_way)
    words += "; " + describe_bounds(move->pit, move->low, move->high);
  return words;
}

}  // namespace kalaha
