#include "evaluation/truth/proof_state.h"

#include <fcntl.h>

#include "support/formats/checksum.h"
#include "support/formats/tensor_file.h"
#include "support/text/text.h"

namespace kalaha {
namespace {

constexpr FileFormat kProofFormat = {"kalaha-proof", 1};
constexpr std::string_view kHeadFile = "proof.safetensors";
constexpr std::string_view kFactsFile = "facts.bin";
constexpr uint64_t kLargestHead = uint64_t{64} << 20;
static_assert(sizeof(Fact) == 24, "the file holds these as they are");

/// The checksum comes only after the last fact, and no earlier one may upset the solver's tables.
bool is_well_formed(const Rules& rules, const Fact& fact) {
  int stones = 0;
  Position pits = {};
  for (int pit = 0; pit < rules.pits(); ++pit) {
    stones += stones_in(fact.position.own, pit) + stones_in(fact.position.opponent, pit);
    pits.own += in_pit(pit, stones_in(fact.position.own, pit));
    pits.opponent += in_pit(pit, stones_in(fact.position.opponent, pit));
  }
  return pits == fact.position && stones <= kMaxStones && -stones <= fact.low &&
         fact.low <= fact.high && fact.high <= stones && kNoMove <= fact.move &&
         fact.move < rules.pits() && 0 <= fact.work && fact.work < 64;
}

}  // namespace

ProofState::ProofState(Path folder, const Rules& rules, std::string question, const Headway& start)
    : folder_(std::move(folder)), rules_(rules), question_(std::move(question)), headway_(start) {
  check_holds_nothing_else();
  make_folders(folder_);
  lock_ = FolderLock::try_take(folder_);
  if (!lock_) throw InputError("another process is working in {}", show(folder_));
  if (path_exists(folder_ / kHeadFile)) {
    read_head();
    read_facts([](const Fact& /*fact*/) {});  // Now, before anyone waits for a table.
  } else {
    write_head();
  }
  remove_partial_files(folder_);
}

void ProofState::check_holds_nothing_else() const {
  if (path_exists(folder_ / kHeadFile)) return;
  if (path_exists(folder_) && !is_folder(folder_))
    throw InputError("{} is a file, and a proof's state is a folder", show(folder_));
  if (path_exists(folder_ / kFactsFile))
    throw InputError("{} is damaged: {} is missing", show(folder_), kHeadFile);
  for (const Path& entry : list_folder(folder_)) {
    if (!entry.filename().string().starts_with('.'))
      throw InputError("{} holds other files, and no proof; name a new folder", show(folder_));
  }
}

void ProofState::read_head() {
  const Path path = folder_ / kHeadFile;
  const std::string bytes = read_file(path, kLargestHead);
  in_context(show(path), [&] {
    const TensorFile head = parse_tensor_file(bytes, kProofFormat);
    if (head.text("question") != question_) {
      throw InputError("it is the work on another question, {}, and this one is {}",
                       printable(head.text("question")), question_);
    }
    const auto count = [&](const char* key, int64_t most = INT64_MAX / sizeof(Fact)) {
      return static_cast<uint64_t>(parse_integer(head.text(key), 0, most));
    };
    const int low = parse_int(head.text("low"), headway_.low, headway_.high);
    headway_ = {low, parse_int(head.text("high"), low, headway_.high), count("nodes"),
                parse_real(head.text("seconds"), 0, 1e12)};
    facts_ = count("facts");
    facts_checksum_ = static_cast<uint32_t>(count("facts_checksum", UINT32_MAX));
    guide_ = head.text("guide");
    // Lessons only save time, so those of another shape are passed over.
    const std::vector<float> weights = items_of<float>(head.tensor("cost_model").bytes);
    if (weights.size() == CostModel::weight_count())
      lessons_ = {count("rehearsed"), std::make_shared<CostModel>(weights)};
  });
}

void ProofState::write_head() const {
  const std::span<const float> weights = lessons_.costs->weights();
  const TensorFile head = {{{"question", question_},
                            {"low", std::to_string(headway_.low)},
                            {"high", std::to_string(headway_.high)},
                            {"nodes", std::to_string(headway_.nodes)},
                            {"seconds", fmt::format("{:.3f}", headway_.seconds)},
                            {"facts", std::to_string(facts_)},
                            {"facts_checksum", std::to_string(facts_checksum_)},
                            {"guide", guide_},
                            {"rehearsed", std::to_string(lessons_.positions)}},
                           {{"cost_model", {"F32", {std::ssize(weights)}, bytes_of(weights)}}}};
  write_atomically(folder_ / kHeadFile, {serialize(head, kProofFormat)});
}

void ProofState::read_facts(const std::function<void(const Fact&)>& take) const {
  constexpr uint64_t kAtOnce = 16'384;
  const Path path = folder_ / kFactsFile;
  in_context(show(path), [&] {
    const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
    if (!file.is_open() && facts_ > 0) throw InputError("{}", system_reason());
    uint32_t checksum = 0;
    std::string bytes;
    for (uint64_t left = facts_; left > 0; left -= bytes.size() / sizeof(Fact)) {
      bytes.resize(std::min(left, kAtOnce) * sizeof(Fact));
      if (read_into(file, bytes) != bytes.size())
        throw InputError("it is damaged: it is cut short");
      checksum = crc32c(bytes, checksum);
      for (const Fact& fact : items_of<Fact>(bytes)) {
        if (!is_well_formed(rules_, fact)) throw InputError("it is damaged");
        take(fact);
      }
    }
    if (checksum != facts_checksum_) throw InputError("it is damaged: its checksum is wrong");
  });
}

void ProofState::restore(Solver& solver) const {
  read_facts([&](const Fact& fact) {
    throw_if_stopped();
    solver.believe(fact);
  });
  solver.count_nodes(headway_.nodes);
  if (Guide* guide = solver.guide(); guide != nullptr && guide->fingerprint() == guide_)
    guide->restore(lessons_);
}

void ProofState::add(const Fact& fact) {
  const std::scoped_lock lock(mutex_);
  unsaved_.push_back(fact);
}

void ProofState::save(const Headway& headway, Solver& solver) {
  std::unique_lock lock(mutex_);
  const std::vector<Fact> facts = std::exchange(unsaved_, {});
  lock.unlock();
  append_durably(folder_ / kFactsFile, facts_ * sizeof(Fact), bytes_of(facts));
  facts_ += facts.size();
  facts_checksum_ = crc32c(bytes_of(facts), facts_checksum_);
  headway_ = headway;
  if (const Guide* guide = solver.guide()) {
    guide_ = guide->fingerprint();
    lessons_ = guide->lessons();
  }
  write_head();
}

}  // namespace kalaha
