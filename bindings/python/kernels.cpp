// The learner's kernels, for kalaha/_fused.py, which gives them arrays of the right shapes.
#include "bindings/python/module.h"
#include "training/kernels/layers.h"

namespace kalaha::python {
namespace {

/// Of any strides. It is the tensor's own memory, and some are written.
using Floats = nb::ndarray<float, nb::numpy, nb::ndim<2>, nb::device::cpu>;
using Rows = Given<int32_t, 2>;

Matrix view_of(const Floats& array) {
  if (!array.is_valid()) return {};
  return {array.data(), ptrdiff_t(array.shape(0)), ptrdiff_t(array.shape(1)), array.stride(0),
          array.stride(1)};
}

std::span<const int32_t> view_of(const Rows& rows) { return {rows.data(), rows.size()}; }

template <class View>
using ArrayFor = std::conditional_t<std::is_same_v<View, const Matrix&>, Floats, Rows>;

/// No array is converted, since a result would then go to a copy. None is the empty matrix.
template <class View>
nb::arg argument_for() {
  return nb::arg().noconvert().none();
}

/// A kernel runs without the GIL, so the parts of a batch can use all threads.
template <class... Views>
void bind_kernel(nb::module_& module, const char* name, void (*kernel)(Views...)) {
  const auto call = [kernel](const ArrayFor<Views>&... arrays) {
    const nb::gil_scoped_release released;
    kernel(view_of(arrays)...);
  };
  module.def(name, call, argument_for<Views>()...);
}

}  // namespace

void bind_kernels(nb::module_& module) {
  module.attr("COLUMN_STEP") = kColumnStep;
  bind_kernel(module, "small_product", &small_product);
  bind_kernel(module, "sum_rows", &sum_rows);
  bind_kernel(module, "sum_rows_backward", &sum_rows_backward);
  bind_kernel(module, "gate", &gate);
  bind_kernel(module, "gate_backward", &gate_backward);
}

}  // namespace kalaha::python
