# libkalaha, or kalaha::c: a shared library that exports the functions of c.h, and nothing else.
add_library(kalaha_c SHARED c.cpp)
add_library(kalaha::c ALIAS kalaha_c)
kalaha_source(kalaha_c)
target_link_libraries(kalaha_c PRIVATE kalaha_play kalaha_agents)
target_compile_definitions(kalaha_c PRIVATE KALAHA_VERSION="${PROJECT_VERSION}")
set_target_properties(kalaha_c PROPERTIES
  OUTPUT_NAME kalaha EXPORT_NAME c LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
if(APPLE)
  target_link_options(kalaha_c PRIVATE LINKER:-exported_symbol,_kalaha_*)
else()
  file(CONFIGURE OUTPUT exports.map CONTENT "{ global: kalaha_*; local: *; };\n")
  target_link_options(kalaha_c PRIVATE
    LINKER:--version-script=${CMAKE_CURRENT_BINARY_DIR}/exports.map)
endif()

configure_file(c.h ${PROJECT_BINARY_DIR}/include/kalaha/c.h COPYONLY)
target_include_directories(kalaha_c INTERFACE
  $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)

if(KALAHA_STANDALONE)
  kalaha_carry_libraries(kalaha_c lib c)
  install(FILES c.h DESTINATION include/kalaha COMPONENT c)
elseif(PROJECT_IS_TOP_LEVEL)
  install(TARGETS kalaha_c EXPORT kalaha)
else()
  set_target_properties(kalaha_c PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
