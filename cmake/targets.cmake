# The functions with which the source folders declare their targets.

# kalaha_source(TARGET): it is compiled as our own source is.
function(kalaha_source name)
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR})
  if(KALAHA_WERROR)
    target_compile_options(${name} PRIVATE -Werror)
  endif()
endfunction()

# kalaha_library(NAME PATTERNS...): a target of the sources that match.
#
# Most of a first build would go on reading the same headers for each file, so a target's sources
# are compiled as one. Names in unnamed namespaces must therefore differ between them.
function(kalaha_library name)
  file(GLOB sources CONFIGURE_DEPENDS ${ARGN})
  add_library(${name} STATIC ${sources})
  set_target_properties(${name} PROPERTIES UNITY_BUILD ${KALAHA_UNITY} UNITY_BUILD_BATCH_SIZE 0)
  kalaha_source(${name})
  if(NOT name STREQUAL "kalaha_play")  # Outside projects see only its public headers.
    target_include_directories(${name} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
  endif()
  target_include_directories(${name} SYSTEM PRIVATE ${PROJECT_BINARY_DIR}/generated)
endfunction()

# kalaha_alone(PATTERNS...): compiles each of these by itself. That is for the inner loops, where
# the compiler inlines less in a large unit, and for files that need options of their own.
function(kalaha_alone)
  file(GLOB sources ${ARGN})
  set_source_files_properties(${sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()

# kalaha_vector_code(SOURCES...): Highway compiles these for several instruction sets, and picks
# one as the program runs. They start from the oldest, so that the tests can compare them all.
function(kalaha_vector_code)
  kalaha_alone(${ARGN})
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    set_property(SOURCE ${ARGN} APPEND PROPERTY COMPILE_OPTIONS -march=x86-64)
  endif()
  if(KALAHA_SANITIZE MATCHES "undefined")  # A check of each pointer in unrolled loops takes minutes to compile.
    set_property(SOURCE ${ARGN} APPEND PROPERTY COMPILE_OPTIONS
      -fno-sanitize=null,alignment,pointer-overflow,object-size,vptr)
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
