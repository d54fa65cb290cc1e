# One program for each source folder, so that ctest can run them side by side.
function(kalaha_tests folder)
  get_filename_component(name ${folder} NAME)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*_test.cpp)
  if(NOT name STREQUAL "torch")
    list(FILTER sources EXCLUDE REGEX "/training/torch/[^/]*$")
  endif()
  if(KALAHA_SANITIZE STREQUAL "thread")  # Only the files with such tests are worth compiling.
    foreach(source IN LISTS sources)
      file(STRINGS ${source} threaded REGEX "^THREADED_TEST")
      if(NOT threaded)
        list(REMOVE_ITEM sources ${source})
      endif()
    endforeach()
  endif()
  if(NOT sources)
    return()
  endif()
  add_executable(${name}_tests ${sources})
  target_link_libraries(${name}_tests PRIVATE kalaha_test_helpers GTest::gtest_main ${ARGN})
  set_target_properties(${name}_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}
    UNITY_BUILD ${KALAHA_UNITY} UNITY_BUILD_BATCH_SIZE 0)
  set(discovery DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 300)
  gtest_discover_tests(${name}_tests TEST_FILTER "-*_threads:*_slow" ${discovery})
  foreach(label threads slow)  # See labels.h.
    gtest_discover_tests(${name}_tests TEST_FILTER "*_${label}" ${discovery} LABELS ${label})
  endforeach()
  add_dependencies(unit_tests ${name}_tests)
endfunction()

include(GoogleTest)
add_custom_target(unit_tests)
# GoogleTest's assertions end in an else, which the second flag would complain of.
add_compile_options($<$<CONFIG:Release>:-O1> -Wno-dangling-else)

add_library(kalaha_test_helpers STATIC helpers.cpp)
target_link_libraries(kalaha_test_helpers PUBLIC kalaha_experiments GTest::gtest)
target_compile_definitions(kalaha_test_helpers PUBLIC KALAHA_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

foreach(folder support env models agents evaluation training experiments)
  kalaha_tests(${folder})
endforeach()
target_link_libraries(agents_tests PRIVATE kalaha_play Eigen3::Eigen)

target_link_libraries(support_tests PRIVATE ${CMAKE_DL_LIBS})

kalaha_tests(bindings kalaha::c)

add_library(kalaha_fuzz_readers STATIC fuzz/harness.cpp fuzz/readers.cpp fuzz/stores.cpp)
target_link_libraries(kalaha_fuzz_readers PUBLIC kalaha_experiments nlohmann_json::nlohmann_json)
kalaha_tests(fuzz kalaha_fuzz_readers)
if(KALAHA_FUZZ)
  add_executable(fuzzer fuzz/fuzzer.cpp)
  target_link_libraries(fuzzer PRIVATE kalaha_fuzz_readers)
  target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
endif()

if(KALAHA_SANITIZE)
  # The plain build tries every instruction set, which would take minutes here.
  target_compile_definitions(kalaha_test_helpers PRIVATE KALAHA_BEST_INSTRUCTION_SET_ONLY)
  return()  # The rest run the program.
endif()

add_library(kalaha_test_program STATIC program.cpp)
target_link_libraries(kalaha_test_program PUBLIC kalaha_test_helpers nlohmann_json::nlohmann_json)
target_compile_definitions(kalaha_test_program PRIVATE KALAHA_PROGRAM="$<TARGET_FILE:kalaha>")
add_dependencies(kalaha_test_program kalaha)
kalaha_tests(cli kalaha_test_program)
kalaha_tests(tools kalaha_test_program)
target_compile_definitions(tools_tests PRIVATE KALAHA_TUNE_SEARCH="$<TARGET_FILE:tune-search>")
add_dependencies(tools_tests tune-search)
if(Torch_FOUND)
  kalaha_tests(training/torch kalaha_test_program kalaha_learner)
endif()
