# An opponent for any rules on six pits, in seconds: kalaha train house-rules --rules RULES --stones N
stop:
  time: 15s

network:
  init: pretrained     # the shipped model whose rules are nearest

learner:
  learning_rate: 0.004

evaluation:
  opponents: [minimax:6]
