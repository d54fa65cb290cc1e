// What is charted, and what each chart means.

/**
 * @typedef {object} Topic
 * @property {string} metric One that ends in a slash stands for all that start with it.
 * @property {string} title
 * @property {string} unit
 * @property {string} meaning
 * @property {boolean} [share] From 0 to 1, and shown as a percentage.
 * @property {string} [counted] What the count behind a value is of.
 */

/** @type {Topic[]} */
export const TOPICS = [
  {
    metric: "stones_lost/", title: "Stones lost", unit: "stones a move", counted: "positions",
    meaning: "What a move costs against the best one, as a mean over the solved positions. “network” plays alone, and “search” looks ahead.",
  },
  {
    metric: "score/", title: "Strength against baselines", unit: "score", share: true, counted: "games",
    meaning: "The share of the points won against a fixed opponent, with search. A draw is half a point.",
  },
  {
    metric: "blunder_rate/", title: "Blunder rate", unit: "share of solved positions", share: true, counted: "positions",
    meaning: "A blunder is a move that makes the result worse under perfect play. “network” plays alone, and “search” looks ahead.",
  },
  {
    metric: "opening/", title: "Preferred opening move", unit: "probability", share: true,
    meaning: "The network’s probability for each first move. Pit 1 is the farthest from the store.",
  },
  {
    metric: "policy_loss", title: "Policy loss", unit: "cross-entropy, nats",
    meaning: "How far the network’s move probabilities are from the search’s. Nats are units of the natural logarithm.",
  },
  {
    metric: "value_loss", title: "Value loss", unit: "squared error, stones²",
    meaning: "How far the network’s value of a position is from its target.",
  },
  {
    metric: "own_loss", title: "Your loss", unit: "mean over steps",
    meaning: "What the loss that you gave to kalaha.train returned. The two charts above show the usual losses all the same.",
  },
  {
    metric: "policy_entropy", title: "Policy entropy", unit: "nats",
    meaning: "How unsure the network is of its move: 0 when it is certain, and 1.79 for six equal moves.",
  },
  {
    metric: "simulations_per_second", title: "Throughput", unit: "simulations a second",
    meaning: "A simulation adds one position to a search. Time for learning is included, and that for evaluation is not.",
  },
  {
    metric: "game_length", title: "Game length", unit: "sowings",
    meaning: "In self-play. A sowing is one move, and an extra turn is another.",
  },
  {
    metric: "first_player_score", title: "First-player score", unit: "score in self-play", share: true, counted: "games",
    meaning: "The first player’s share of the points, in the games since the point before.",
  },
  {
    metric: "start_value", title: "Value of the start", unit: "predicted margin, stones",
    meaning: "By how many stones the network expects the first player to win.",
  },
  {
    metric: "learning_rate", title: "Learning rate", unit: "rate",
    meaning: "The size of the learner’s steps. It warms up, and then falls to 0 at the run’s limit.",
  },
];
