kalaha_library(kalaha_agents
  agent.cpp agent_spec.cpp deep_search.cpp endgame_table.cpp external.cpp gumbel_search.cpp mcts.cpp minimax.cpp
  network_agent.cpp null_window.cpp player_factory.cpp simple_agents.cpp solver.cpp
  table_cache.cpp)
target_link_libraries(kalaha_agents PUBLIC kalaha_models PRIVATE $<BUILD_INTERFACE:Eigen3::Eigen>)

# What outside projects link. support/cmake/library.cmake gives it its headers.
kalaha_library(kalaha_play bot.cpp)
target_link_libraries(kalaha_play PUBLIC fmt::fmt PRIVATE kalaha_agents)
