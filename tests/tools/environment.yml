# The linters and outside programs that `./run test --all` installs from conda-forge.
name: kalaha-tools
channels:
  - conda-forge
  - nodefaults
dependencies:
  - clang-tools=22
  - clang-22
  - shellcheck=0.11
  - ruff
  - mypy
  - nodejs>=20
  - python=3.12
  - numpy
  - onnx
  - onnxruntime=*=*cpu
  - safetensors
  - tensorboard
  - auditwheel
  - patchelf
  - jax
  - jaxlib=*=cpu*
  - setuptools<81
