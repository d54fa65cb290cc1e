#include "training/storage/provenance.h"

#include "support/formats/json_file.h"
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
  const auto read = [](const nlohmann::json& json) {
    return Provenance{json.at("hardware"), json.at("contents"), json.value("tuned_edition", 1)};
  };
  return read_json_file(run / kProvenanceFileName, kProvenanceFormat, read).value_or(Provenance());
}

void write_provenance(const Path& run, const Provenance& provenance) {
  write_json_file(run / kProvenanceFileName, kProvenanceFormat,
                  {{"hardware", nlohmann::json(provenance.hardware)},
                   {"contents", provenance.contents},
                   {"tuned_edition", provenance.tuned_edition}});
}

}  // namespace kalaha
