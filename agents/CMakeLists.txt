kalaha_library(kalaha_agents
  agent.cpp network_agent.cpp per_process.cpp policy_player.cpp sparring.cpp
  baselines/*.cpp exact/*.cpp exact/guide/*.cpp naming/*.cpp search/*.cpp search/tuned/*.cpp)
kalaha_alone(baselines/minimax.cpp exact/endgame_table.cpp exact/null_window.cpp
  exact/quick_search.cpp exact/guide/cost_model.cpp search/alpha_beta.cpp search/gumbel.cpp search/tuned/forest.cpp)
# The searches are a few percent slower where the compiler packs their scalars into vectors.
set_source_files_properties(exact/null_window.cpp exact/quick_search.cpp
  PROPERTIES COMPILE_OPTIONS -fno-tree-vectorize)
target_link_libraries(kalaha_agents PUBLIC kalaha_models PRIVATE $<BUILD_INTERFACE:Eigen3::Eigen>)

# What outside projects link. cmake/library.cmake gives it its headers.
kalaha_library(kalaha_play bot.cpp)
target_link_libraries(kalaha_play PUBLIC fmt::fmt PRIVATE kalaha_agents)
