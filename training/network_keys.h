// The types of network by name, and the keys that they declare.
#pragma once

#include <map>

#include "support/config/keys.h"

namespace kalaha {

/// The first is the default.
std::vector<std::string> network_types();

/// Those of all types, each of which counts only while `type` names one that has it.
std::vector<Key> network_keys(std::map<std::string, double>& values, const std::string& type);

/// Those of one type: as `given`, or else their defaults. Throws InputError for one out of range.
std::map<std::string, double> keys_for(const std::string& type,
                                       const std::map<std::string, double>& given);

}  // namespace kalaha
