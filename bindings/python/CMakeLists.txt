# The Python package. A wheel takes the extension from here; `./run python` imports it from python/
# in the build folder, where links stand for the Python files.
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind 2.12 CONFIG REQUIRED)

set(package ${PROJECT_BINARY_DIR}/python/kalaha)
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
nanobind_add_module(kalaha_python NB_SUPPRESS_WARNINGS NOMINSIZE ${sources})
target_compile_options(nanobind-static PRIVATE -w)  # Our warnings are for our own code.
kalaha_source(kalaha_python)
set_target_properties(kalaha_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package}
  UNITY_BUILD ${KALAHA_UNITY} UNITY_BUILD_BATCH_SIZE 0)
target_link_libraries(kalaha_python PRIVATE kalaha_cli)
target_compile_definitions(kalaha_python PRIVATE KALAHA_VERSION="${PROJECT_VERSION}")
if(NOT APPLE)  # Other extensions have their own fmt, and must not meet ours.
  target_link_options(kalaha_python PRIVATE LINKER:--exclude-libs,ALL)
endif()

nanobind_add_stub(kalaha_package MODULE _core OUTPUT ${package}/_core.pyi PYTHON_PATH ${package}
  DEPENDS kalaha_python)
file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/kalaha kalaha/*.py kalaha/py.typed)
file(MAKE_DIRECTORY ${package})
foreach(name IN LISTS files)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/kalaha/${name} ${package}/${name} SYMBOLIC)
endforeach()

if(KALAHA_STANDALONE)
  kalaha_carry_libraries(kalaha_python kalaha python yaml-cpp::yaml-cpp)
  install(FILES ${package}/_core.pyi DESTINATION kalaha COMPONENT python)
endif()
