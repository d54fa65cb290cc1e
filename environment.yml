# The compiler and libraries that ./run installs from conda-forge.
name: kalaha
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cxx-compiler=2.0
  - cmake=4.4
  - ninja=1.13
  - ccache=4.14
  - libtorch=2.14.*=cpu*
  - eigen=5.0
  - libhwy=1.4
  - yaml-cpp=0.8
  - cli11=2.7
  - nlohmann_json=3.12
  - fmt=12
  - libiconv=1
  - openmpi=5.0
  - gtest=1.18
