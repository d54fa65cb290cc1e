# The libraries under ours. A standalone build fetches a pinned release of each that is not installed.

find_package(Threads REQUIRED)
find_library(KALAHA_ICONV iconv)  # Where there is none, it is part of the C library.

# kalaha_needs(PACKAGE TARGET REPOSITORY TAG [OLDEST VERSION] [HEADERS FOLDER]). One that is only
# headers is used without its own CMake files.
function(kalaha_needs package target repository tag)
  cmake_parse_arguments(with "" "OLDEST;HEADERS" "" ${ARGN})
  if(NOT KALAHA_STANDALONE)
    find_package(${package} REQUIRED NO_MODULE)
    return()
  endif()
  find_package(${package} ${with_OLDEST} QUIET NO_MODULE)
  if(${package}_FOUND)
    return()
  endif()

  message(STATUS "${package} is not installed, or is too old; fetching ${tag} from ${repository}")
  include(FetchContent)
  FetchContent_Declare(${package} GIT_REPOSITORY ${repository} GIT_TAG ${tag} GIT_SHALLOW ON
    GIT_SUBMODULES "" SOURCE_SUBDIR nothing-to-add)
  FetchContent_MakeAvailable(${package})
  FetchContent_GetProperties(${package} SOURCE_DIR source BINARY_DIR binary)
  if(with_HEADERS)
    add_library(${target} INTERFACE IMPORTED)
    target_include_directories(${target} INTERFACE ${source}/${with_HEADERS})
    return()
  endif()
  foreach(setting BUILD_SHARED_LIBS FMT_INSTALL HWY_ENABLE_CONTRIB HWY_ENABLE_EXAMPLES
                  HWY_ENABLE_INSTALL HWY_ENABLE_TESTS)
    set(${setting} OFF CACHE BOOL "")
  endforeach()
  add_subdirectory(${source} ${binary} EXCLUDE_FROM_ALL)
  set_target_properties(${package} PROPERTIES  # Its headers' warnings are not ours.
    INTERFACE_SYSTEM_INCLUDE_DIRECTORIES $<TARGET_PROPERTY:${package},INTERFACE_INCLUDE_DIRECTORIES>)
  if(NOT TARGET ${target})
    add_library(${target} ALIAS ${package})
  endif()
endfunction()

kalaha_needs(fmt fmt::fmt https://github.com/fmtlib/fmt.git 12.1.0 OLDEST 9)
kalaha_needs(hwy hwy::hwy https://github.com/google/highway.git 1.4.0 OLDEST 1.0.3)
kalaha_needs(Eigen3 Eigen3::Eigen https://gitlab.com/libeigen/eigen.git 5.0.1 HEADERS .)
kalaha_needs(nlohmann_json nlohmann_json::nlohmann_json https://github.com/nlohmann/json.git v3.11.3
  OLDEST 3.11 HEADERS single_include)

if(KALAHA_PROGRAM OR KALAHA_PYTHON)
  kalaha_needs(CLI11 CLI11::CLI11 https://github.com/CLIUtils/CLI11.git v2.7.2 OLDEST 2.1 HEADERS include)
  kalaha_needs(yaml-cpp yaml-cpp::yaml-cpp https://github.com/jbeder/yaml-cpp.git yaml-cpp-0.9.0 OLDEST 0.7)
  if(NOT TARGET yaml-cpp::yaml-cpp)  # Before 0.8 the target had no namespace.
    add_library(yaml-cpp::yaml-cpp INTERFACE IMPORTED)
    target_link_libraries(yaml-cpp::yaml-cpp INTERFACE yaml-cpp)
  endif()
endif()
