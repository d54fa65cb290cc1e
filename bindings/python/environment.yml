# What `./run python` installs from conda-forge: Python, the package's build tools, and what the examples use.
name: kalaha-python
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - pip
  - nanobind=2.12
  - scikit-build-core=1.1
  - numpy=2
  - gymnasium=1.2
  - pytorch=2.13.*=cpu*
  - stable-baselines3=2.7
  - ipykernel=7
  - nbclient=0.11
