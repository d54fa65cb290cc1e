# kalaha_carry_libraries(TARGET FOLDER COMPONENT [LIBRARIES...]): installs a standalone TARGET in FOLDER, with the
# C++ library inside it, and beside it those libraries that were found as shared ones.
function(kalaha_carry_libraries target folder component)
  include(CheckLinkerFlag)
  check_linker_flag(CXX -static-libstdc++ KALAHA_HAS_STATIC_RUNTIME)
  if(KALAHA_HAS_STATIC_RUNTIME)
    target_link_options(${target} PRIVATE -static-libstdc++)  # Not libgcc: a process needs one unwinder.
  endif()
  set_target_properties(${target} PROPERTIES
    INSTALL_RPATH $<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN> INSTALL_RPATH_USE_LINK_PATH OFF)
  set(place DESTINATION ${folder} COMPONENT ${component})
  install(TARGETS ${target} LIBRARY ${place})

  # Each under the name that the loader asks for, since a wheel can hold no links.
  foreach(library fmt::fmt hwy::hwy ${ARGN})
    get_target_property(type ${library} TYPE)
    if(type STREQUAL SHARED_LIBRARY)
      install(FILES $<TARGET_FILE:${library}> RENAME $<TARGET_SONAME_FILE_NAME:${library}> ${place})
    endif()
  endforeach()
  file(REAL_PATH ${KALAHA_ICONV} iconv)
  if(iconv MATCHES "libiconv[.]so[.][0-9]+")
    install(FILES ${iconv} RENAME ${CMAKE_MATCH_0} ${place})
  endif()
endfunction()

add_subdirectory(c)
if(KALAHA_PYTHON)
  add_subdirectory(python)
endif()
