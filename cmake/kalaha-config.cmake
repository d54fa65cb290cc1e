# What find_package(kalaha) reads. It provides kalaha::play and kalaha::c.
include(CMakeFindDependencyMacro)
find_dependency(Threads)
find_dependency(fmt)
find_dependency(hwy)
include(${CMAKE_CURRENT_LIST_DIR}/kalaha-targets.cmake)
