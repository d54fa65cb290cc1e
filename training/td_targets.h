// Value targets that need not wait for the noisy result: TD(λ) (Sutton, 1988).
#pragma once

#include "training/self_play.h"

namespace kalaha {

/// A blend of each search's value with what followed. The blend is cut at an exploratory move,
/// since what followed it says nothing about best play.
inline std::vector<Sample> td_targets(std::span<const Step> steps, float lambda) {
  std::vector<Sample> samples(steps.size());
  float target = 0;
  for (size_t i = steps.size(); i-- > 0;) {
    const Step& step = steps[i];
    const float searched = static_cast<float>(step.sample.value) * Sample::kValueUnit;
    const float followed = back_up(step.reward, step.next, target);
    target = step.explored != 0 ? searched : std::lerp(searched, followed, lambda);
    samples[i] = step.sample.with_value(target);
  }
  return samples;
}

}  // namespace kalaha
