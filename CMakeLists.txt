cmake_minimum_required(VERSION 3.22)
project(kalaha VERSION 0.1.0 LANGUAGES C CXX)

option(KALAHA_TRAINING "Build kalaha-train, which needs LibTorch" ON)
option(KALAHA_TESTS "Build the tests, if GoogleTest is there" ON)
option(KALAHA_NATIVE "Use every instruction that this machine's processor has" ON)
option(KALAHA_WERROR "Treat warnings in the source as errors" OFF)
option(KALAHA_FUZZ "Build the libFuzzer target (needs Clang)" OFF)
set(KALAHA_SANITIZE "" CACHE STRING "Sanitizers, such as thread or address,undefined")

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)

find_program(CCACHE ccache)
if(CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE})
endif()

find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(hwy REQUIRED)
find_package(yaml-cpp REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(CLI11 REQUIRED)
if(NOT TARGET yaml-cpp::yaml-cpp)  # Before 0.8 the target had no namespace.
  add_library(yaml-cpp::yaml-cpp INTERFACE IMPORTED)
  target_link_libraries(yaml-cpp::yaml-cpp INTERFACE yaml-cpp)
endif()
if(KALAHA_TRAINING)
  find_package(Torch QUIET)
  if(NOT Torch_FOUND)
    message(WARNING "LibTorch was not found, so this build cannot train. Point CMAKE_PREFIX_PATH "
                    "at it, or pass -DKALAHA_TRAINING=OFF.")
  endif()
endif()

# Without fused multiply-adds, every processor rounds alike and so picks the same moves.
add_compile_options(-Wall -Wextra -Wshadow -Wpedantic -ffp-contract=off -fno-math-errno)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  # GCC 12 raises these inside its own string and AVX-512 headers.
  add_compile_options(-Wno-restrict -Wno-maybe-uninitialized)
endif()
if(KALAHA_NATIVE)
  include(CheckCXXCompilerFlag)
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "arm|aarch64")
    set(native_flag -mcpu=native)
  else()
    set(native_flag -march=native)
  endif()
  check_cxx_compiler_flag(${native_flag} KALAHA_HAS_NATIVE_FLAG)
  if(KALAHA_HAS_NATIVE_FLAG)
    add_compile_options(${native_flag})
  endif()
endif()
if(KALAHA_SANITIZE)
  add_compile_options(-fsanitize=${KALAHA_SANITIZE} -fno-sanitize-recover=all -g1)
  add_link_options(-fsanitize=${KALAHA_SANITIZE})
endif()
if(KALAHA_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()

# kalaha_library(NAME SOURCES...): the target of one source folder.
function(kalaha_library name)
  add_library(${name} STATIC ${ARGN})
  target_include_directories(${name} PUBLIC ${PROJECT_SOURCE_DIR})
  target_include_directories(${name} SYSTEM PRIVATE ${PROJECT_BINARY_DIR}/generated)
  if(KALAHA_WERROR)
    target_compile_options(${name} PRIVATE -Werror)
  endif()
endfunction()

# kalaha_vector_code(SOURCES...): Highway compiles these for several instruction sets, and picks
# one as the program runs. They start from the oldest, so that the tests can compare them all.
function(kalaha_vector_code)
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    set_property(SOURCE ${ARGN} APPEND PROPERTY COMPILE_OPTIONS -march=x86-64)
  endif()
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")  # Or it copies each running sum twice in every turn.
    set_property(SOURCE ${ARGN} APPEND PROPERTY COMPILE_OPTIONS -fno-tree-coalesce-vars)
  endif()
endfunction()

# kalaha_embed(HEADER FUNCTION FILES...): a header whose FUNCTION lists the files' names and bytes.
function(kalaha_embed header function)
  set(entries "")
  foreach(path IN LISTS ARGN)
    get_filename_component(path ${path} ABSOLUTE)
    get_filename_component(name ${path} NAME)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
    file(SIZE ${path} size)
    file(READ ${path} hex HEX)
    string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
    string(APPEND entries "{\"${name}\", {\"${escaped}\", ${size}}},\n")
  endforeach()
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/${header} @ONLY CONTENT "#pragma once
#include <string_view>
#include <utility>
#include <vector>
inline std::vector<std::pair<std::string_view, std::string_view>> @function@() {
return {@entries@};
}
")
endfunction()

# Lowest first: each folder uses only those before it.
foreach(folder support env models agents evaluation training cli)
  add_subdirectory(${folder})
endforeach()

if(KALAHA_TESTS)
  find_package(GTest)
  if(GTest_FOUND)
    enable_testing()
    add_subdirectory(tests)
  endif()
endif()
