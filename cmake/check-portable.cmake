# CPack reads this before it packs.
if(CPACK_KALAHA_NATIVE)
  message(FATAL_ERROR "This build runs only on processors like the one that made it. For a "
                      "package, configure with `cmake --preset package`.")
endif()
