// It includes no LibTorch, so a new line in the list is compiled in a moment.
#include "training/torch/makers.h"

#include "support/error.h"
#include "support/text/text.h"
#include "training/torch/networks/list.h"

#define KALAHA_DECLARE(name, maker, ...) MakeModule maker;
#define KALAHA_TRY(name, maker, ...) \
  if (type == (name)) return maker;

namespace kalaha {

KALAHA_NETWORKS(KALAHA_DECLARE)

MakeModule* maker_of(const std::string& type) {
  KALAHA_NETWORKS(KALAHA_TRY)
  throw InputError("this build has no network of the type {}; use the build that trained it",
                   quote(type));
}

}  // namespace kalaha
