#include "training/storage/provenance.h"

#include <nlohmann/json.hpp>

#include "support/system/instruction_set.h"
#include "support/system/machine.h"
#include "support/text/text.h"

namespace kalaha {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Hardware, processor, device, threads)

constexpr int kProvenanceFormat = 1;

Hardware this_hardware(bool on_gpu, int threads) {
  return {printable(fmt::format("{}, {}", processor_name(), instruction_set().name)),
          on_gpu ? "cuda" : "cpu", threads};
}

Provenance read_provenance(const Path& run) {
  const Path file = run / kProvenanceFileName;
  if (!path_exists(file)) return {};
  try {
    const auto json = nlohmann::json::parse(read_file(file, 1 << 20));
    if (json.at("format_version") > kProvenanceFormat)
      throw InputError("{} has a later format, and needs a newer kalaha", show(file));
    return {json.at("hardware"), json.at("contents")};
  } catch (const nlohmann::json::exception&) {
    return {};
  }
}

void write_provenance(const Path& run, const Provenance& provenance) {
  const nlohmann::json json = {{"format_version", kProvenanceFormat},
                               {"hardware", provenance.hardware},
                               {"contents", provenance.contents}};
  write_atomically(run / kProvenanceFileName, {json.dump(2), "\n"});
}

}  // namespace kalaha
