# kalaha_carry_libraries(TARGET FOLDER COMPONENT): installs a standalone TARGET in FOLDER, with the
# C++ runtime inside it, and beside it those libraries that were found as shared ones.
function(kalaha_carry_libraries target folder component)
  include(CheckLinkerFlag)
  check_linker_flag(CXX "-static-libstdc++;-static-libgcc" KALAHA_HAS_STATIC_RUNTIME)
  if(KALAHA_HAS_STATIC_RUNTIME)
    target_link_options(${target} PRIVATE -static-libstdc++ -static-libgcc)
  endif()
  set_target_properties(${target} PROPERTIES
    INSTALL_RPATH $<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN> INSTALL_RPATH_USE_LINK_PATH OFF)
  install(TARGETS ${target}
    RUNTIME_DEPENDENCIES PRE_INCLUDE_REGEXES "lib(fmt|hwy|iconv)[.]" PRE_EXCLUDE_REGEXES .
    LIBRARY DESTINATION ${folder} COMPONENT ${component}
    FRAMEWORK DESTINATION ${folder} COMPONENT ${component})
endfunction()

add_subdirectory(c)
if(KALAHA_PYTHON)
  add_subdirectory(python)
endif()
