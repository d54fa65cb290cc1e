// From the name of a type of network to the function that makes it.
#pragma once

#include <memory>
#include <string>

namespace kalaha {

struct NetworkModule;
struct Sizes;
using MakeModule = std::shared_ptr<NetworkModule>(const Sizes&);

/// Throws InputError if this build has no such type.
MakeModule* maker_of(const std::string& type);

}  // namespace kalaha
