#include "training/network_keys.h"

#include "support/mapped.h"
#include "training/torch/networks/list.h"

#define KALAHA_TYPE(name, maker, ...) {name, {__VA_ARGS__}},

namespace kalaha {
namespace {

/// It takes whole numbers if it is declared with them.
struct NetworkKey {
  template <class Number>
  NetworkKey(const char* key, Number usual, Number least, Number most, const char* meaning)
      : name(key),
        fallback(usual),
        low(least),
        high(most),
        is_whole(std::is_integral_v<Number>),
        help(meaning) {}

  Key tied_to(double& value) const {
    const Field field =
        is_whole ? integer_field(value, int64_t(low), int64_t(high)) : real_field(value, low, high);
    return {name, fmt::to_string(fallback), field, help, /*fixed=*/true};
  }

  bool operator==(const NetworkKey&) const = default;

  std::string name;
  double fallback;
  double low;
  double high;
  bool is_whole;
  std::string help;
};

std::vector<std::pair<std::string, std::vector<NetworkKey>>> listed_types() {
  return {KALAHA_NETWORKS(KALAHA_TYPE)};
}

}  // namespace

std::vector<std::string> network_types() {
  return mapped(listed_types(), [](const auto& type) { return type.first; });
}

std::vector<Key> network_keys(std::map<std::string, double>& values, const std::string& type) {
  std::vector<Alternative> types;
  std::map<std::string, NetworkKey> declared;
  for (const auto& [name, keys] : listed_types()) {
    types.push_back({name, {}});
    for (const NetworkKey& key : keys) {
      if (declared.emplace(key.name, key).first->second != key)
        throw RunError("two types of network declare the key {} differently; give one another name",
                       key.name);
      types.back().keys.push_back(key.tied_to(values[key.name]));
    }
  }
  return keys_of_all(types, "the type", type);
}

std::map<std::string, double> keys_for(const std::string& type,
                                       const std::map<std::string, double>& given) {
  std::map<std::string, double> values;
  for (const auto& [name, keys] : listed_types()) {
    if (name != type) continue;
    for (const NetworkKey& key : keys) {
      const Field field = key.tied_to(values[key.name]).field;
      const double value = given.contains(key.name) ? given.at(key.name) : key.fallback;
      in_context("network." + key.name, [&] { field.set({fmt::to_string(value)}); });
    }
  }
  return values;
}

}  // namespace kalaha
