// The keys of the tuned search: Gumbel's, and those of its departures.
#include "agents/search/searches.h"
#include "agents/search/tuned/tuned.h"
#include "support/text/text.h"

namespace kalaha {

std::vector<Key> gumbel_keys(SearchSettings& s, SearchUse use);

/// It takes a list, or as in an agent's name, `flat+proofs`.
static Field departures_field(unsigned& without) {
  const auto set = [&without](const Field::Items& items) {
    const std::string all = join(items, "+");
    without = 0;
    if (all.empty() || lower(all) == "none") return;
    for (const std::string_view name : split(all, "+"))
      without |= 1U << parse_choice(name, departure_names());
  };
  const auto get = [&without] {
    Field::Items names;
    for (unsigned bit = 0; bit < departure_names().size(); ++bit) {
      if ((without >> bit & 1) != 0) names.push_back(departure_names()[bit]);
    }
    return names;
  };
  return {"list of " + join(departure_names(), ", "), set, get, true};
}

std::vector<Key> tuned_keys(SearchSettings& s, SearchUse use) {
  const auto departure_is = [&s](bool on, Departure departure) {
    return Condition{
        fmt::format("{} `without` has {}", on ? "unless" : "if",
                    departure_names()[size_t(departure)]),
        [&s, on, departure] { return ((s.without >> int(departure) & 1) == 0) == on; }};
  };
  std::vector<Key> keys = gumbel_keys(s, use);
  for (Key& key : keys) {
    if (key.name == "c_visit" || key.name == "c_scale")
      key.read = departure_is(false, Departure::kSlope);
    if (key.name == "considered_moves") key.read = departure_is(false, Departure::kFlat);
  }
  keys.push_back({"without", "", departures_field(s.without),
                  "Departures from Gumbel's search to switch off, such as [flat, proofs]. That "
                  "runs the plain, slow twin."});
  if (use == SearchUse::kPlay) return keys;
  keys.push_back({"logits_per_stone", "1", real_field(s.logits_per_stone, 0.01, 100),
                  "How much one stone of value shifts the policy target, at a doubt of one stone.",
                  false, departure_is(true, Departure::kSlope)});
  keys.push_back({"backup", "", choice_field(s.backs_up_mean, {"best", "mean"}),
                  "Whether a node's value is that of its best child, or the mean over its visits.",
                  false, departure_is(true, Departure::kBest)});
  return keys;
}

}  // namespace kalaha
