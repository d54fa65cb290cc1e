// The readers of run folders, of the table cache and of proofs.
#include <unistd.h>

#include <fstream>

#include "agents/exact/table_cache.h"
#include "agents/search/searches.h"
#include "evaluation/truth/proof_state.h"
#include "experiments/report.h"
#include "experiments/results/judgement_file.h"
#include "experiments/sweeps/stored_plan.h"
#include "support/formats/checksum.h"
#include "support/text/text.h"
#include "tests/fuzz/harness.h"
#include "tests/fuzz/readers.h"
#include "training/reporting/tensorboard.h"
#include "training/storage/checkpoint.h"
#include "training/storage/run_folder.h"
#include "training/storage/status.h"

namespace kalaha {
namespace {

/// A folder of this process's own.
const Path& workshop() {
  static const struct Folder {
    Path path = std::filesystem::temp_directory_path() / fmt::format("kalaha-fuzz-{}", getpid());
    Folder() { make_folders(path / "tables/kalaha-6"); }
    ~Folder() { remove_all(path); }
  } folder;
  return folder.path;
}

void put(const Path& name, std::string_view bytes) {
  std::ofstream(workshop() / name, std::ios::binary) << bytes;
}

void play_a_move(RunState& state) {
  state.config.selfplay.search.simulations = 2;
  state.config.selfplay.moves_per_round = 1;
  Shard shard = {state.games};
  const SearchParts parts = {float_network(state.learner.model), state.config.selfplay.search};
  play_shard(state.config, state.starts, *make_search(parts), state.config.selfplay.moves_per_round,
             shard);
  state.games = shard.games;
}

const RunState& small_run() {
  static const RunState run = [] {
    const Config config = parse_config(
        "game: {pits: 2, stones: 2}\nnetwork: {width: 16, blocks: 0}\n"
        "selfplay: {parallel_games: 2, opening_moves: 0}\nlearner: {window: 100}",
        "seed");
    RunState state = initial_state(config, untrained_gated_model(config));
    play_a_move(state);
    state.replay.add(state.games[0].steps.at(0).sample);
    state.starts.weak_spots = {state.games[0].head};
    state.metrics = "{\"games\":0}\n";
    return state;
  }();
  return run;
}

bool read_state(const std::string& bytes) {
  const Model& model = small_run().learner.model;
  const auto check = [&](RunState state) {
    require(pack_state(unpack_state(pack_state(state), model)) == pack_state(state),
            "a state reads back");
    if (!state.games.empty()) play_a_move(state);
  };
  const bool as_it_is = read_and_check([&] { return unpack_state(bytes, model); }, check);
  return read_and_check(
             [&] { return unpack_state(resealed(bytes, {"kalaha-checkpoint", 1}), model); },
             check) ||
         as_it_is;
}

/// The config, the metrics, the suite, the result, the provenance and the status, between form
/// feeds.
bool read_run_folder(const std::string& bytes) {
  std::vector<std::string_view> parts = split(bytes, "\f");
  parts.resize(6);
  put(kConfigFileName, parts[0]);
  put(kMetricsFileName, parts[1]);
  put(kSuiteFileName, parts[2]);
  put(kJudgementFileName, parts[3]);
  put(kProvenanceFileName, parts[4]);
  put(kStatusFileName, parts[5]);
  const auto check = [](const ReportedRun& run) {
    const std::string page = render_report(group_by_seed({run}));
    const size_t data = page.find("application/json");
    require(page.find('<', data) == page.find("</script>", data),
            "a run's text cannot end its element");
    for (const Metrics& row : run.metrics) tensorboard_record(row);
  };
  return read_and_check([&] { return read_run(workshop(), ignore_notice); }, check);
}

constexpr size_t kLevelBytes = 40;

std::string table_file(const std::string& level) {
  return fmt::format("kalaha-table 1 rules=kalaha pits=6 stones=9 crc32c={:08x}\n{}", crc32c(level),
                     level);
}

bool read_table(const std::string& bytes) {
  const auto accepts = [](const std::string& file) {
    struct Rebuilt {};
    put("tables/kalaha-6/009.table", file);
    std::string level(kLevelBytes, '\0');
    try {
      TableCache({}, workshop(), ignore_notice).load_or_build(9, level, [] { throw Rebuilt(); });
    } catch (const Rebuilt&) {
      return false;
    }
    require(file == table_file(level), "only a whole table is believed");
    return true;
  };
  const bool as_it_is = accepts(bytes);
  return accepts(table_file(bytes.substr(bytes.find('\n') + 1))) || as_it_is;
}

constexpr size_t kFactsBytes = 2 * sizeof(Fact);
constexpr Headway kNoHeadway = {-48, 48};

Solver& small_solver() {
  static ThreadPool pool(1);
  static const auto solver = make_solver({}, 12, {&pool, 1 << 16, 2, {}});
  return *solver;
}

/// Two facts, and then the head.
std::string small_proof() {
  remove_all(workshop() / "proof");
  ProofState state(workshop() / "proof", {}, "?", kNoHeadway);
  state.add({{in_pit(0, 3), in_pit(2, 4)}, -1, 7, 0, 15});
  state.add({{in_pit(5, 9), in_pit(1, 1)}, -10, 2, kNoMove, 20});
  state.save({-4, 48, 99, 1.5}, small_solver());
  return read_file(workshop() / "proof/facts.bin", 1000) +
         read_file(workshop() / "proof/proof.safetensors", 1000);
}

bool read_proof(const std::string& bytes) {
  const std::string head = bytes.substr(std::min(kFactsBytes, bytes.size()));
  put("proof/facts.bin", bytes.substr(0, kFactsBytes));
  const auto open = [&] {
    put("proof/proof.safetensors", resealed(head, {"kalaha-proof", 1}));
    return std::make_shared<ProofState>(workshop() / "proof", Rules(), "?", kNoHeadway);
  };
  return read_and_check(open, [](const std::shared_ptr<ProofState>& state) {
    require(state->headway().low <= state->headway().high, "a proof's bounds leave a value");
    state->restore(small_solver());
  });
}

}  // namespace

SweepPlan stored_plan(const std::string& bytes) {
  put(kSweepFileName, bytes);
  return read_plan(workshop());
}

std::vector<FuzzedReader> fuzzed_stores() {
  return {
      {"checkpoint", read_state, {pack_state(small_run())}},
      {"run",
       read_run_folder,
       {"# format: kalaha-run 1\nseed: 2\nevaluation: {opponents: [greedy]}\f"
        "{\"games\":1000,\"steps\":0,\"value_loss\":1e10,\"score/"
        "<b>\":0.5}\n{\"games\":2000,\"seconds\":1.5}\n{\"ga"
        "\f# game: rules=kalaha pits=1 stones=1\n1,0,1,0\t2\n\f"
        R"({"format_version":1,"games":2000,"suite_positions":1,"suite_checksum":2,"failure":"",)"
        R"("attempt":"","stones_lost":1,"blunder_rate":0.5,"alone_stones_lost":2,"alone_blunder_rate":1})",
        "stop: {time: 1s}\f{\"games\":2000,\"score/minimax:8\":0.5}\n\f\f"
        R"({"format_version":2,"games":2000,"weights_checksum":3,"suite_positions":0,"suite_checksum":0,)"
        R"("suite_stones":{"fewest":1,"most":9,"early":8},"failure":"","attempt":"",)"
        R"("match":{"opponent":"<b>","games":9,"score":0.5,"interval":{"low":0.4,"high":0.6}}})"
        "\f"
        R"({"format_version":1,"hardware":[{"processor":"<a>","device":"cpu","threads":2}],"contents":{"a=b":1}})",
        "network: {type: conv, kernel: 5}\f{\"kind\":\"evaluation\",\"games\":9}\n\f\f\f\f"
        R"({"format_version":1,"state":"failed","cause":"</script> is full"})"}},
      {"proof", read_proof, {small_proof()}},
      {"table", read_table, {table_file(std::string(kLevelBytes, '7'))}}};
}

}  // namespace kalaha
