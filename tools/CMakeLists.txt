# For whoever changes a search or a network. It is built only on request, and by the tests.
add_executable(tune-search EXCLUDE_FROM_ALL tune_search.cpp)
target_link_libraries(tune-search PRIVATE kalaha_evaluation)
kalaha_source(tune-search)
