// `--json` output.
#pragma once

#include "cli/console.h"
#include "evaluation/result_json.h"

namespace kalaha {

inline void print_json(const Json& object) { print_line(json_line(object)); }

}  // namespace kalaha
