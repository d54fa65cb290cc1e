// Everything that the page says, in English and Danish. A name of null is the person at the screen.

/** @typedef {string | null} Who */

/** @type {(count: number) => string} */
const stonesInEnglish = (count) => `${count} stone${count === 1 ? "" : "s"}`;
/** @type {(count: number) => string} */
const stonesInDanish = (count) => `${count} kugle${count === 1 ? "" : "r"}`;
/** @type {(items: string[], and: string) => string} */
const listOf = (items, and) => [items.slice(0, -1).join(", "), items.at(-1)].filter(Boolean).join(` ${and} `);

const ENGLISH = {
  labels: {
    newGame: "New game",
    undo: "Undo",
    hint: "Hint",
    level: "Level",
    game: "Rules",
    opponent: "Play against",
    computer: "The computer",
    friend: "A friend, on this screen",
    starter: "Who starts",
    stones: "Stones in each pit",
    start: "Start",
    cancel: "Cancel",
    rules: "How to play",
    board: "The board",
    keys: "Keys: a pit's number plays it, the arrows and Enter do too, H gives a hint, U undoes and N starts anew.",
    otherLanguage: "Dansk",
  },
  levels: ["Little one", "Beginner", "Very easy", "Easy", "Medium", "Tricky", "Hard", "Expert", "Master", "Full strength"],
  /** @type {Record<string, string>} */
  games: {
    kalaha: "Danish Kalaha",
    kalah: "Kalah, as in most apps",
    "kalah-empty-capture": "Kalah with empty captures",
    "capture=both,leftovers=empty-side": "Swedish Kalaha",
    avalanche: "Avalanche",
  },
  /** @type {(rules: import("./rules.js").Rules) => string} */
  summary: ({ capture, leftovers, relay }) =>
    [
      relay === "none" ? "" : "When the last stone joins others, you pick them up and sow on.",
      {
        opposite: "A capture takes only the stones opposite.",
        both: "A capture takes your own stone too.",
        always: "A capture takes your own stone too, even with none opposite.",
        none: "No captures.",
      }[capture],
      leftovers === "owner" ? "At the end you keep what is in your row." : "Whoever runs out first takes the rest.",
    ].join(" ").trim(),
  you: "You",
  computer: "Computer",
  /** @type {(seat: number) => string} */
  player: (seat) => `Player ${seat + 1}`,
  /** @type {(who: Who) => string} */
  turn: (who) => (who === null ? "Your turn." : `${who} to move.`),
  /** @type {(who: Who) => string} */
  thinking: (who) => `${who} is thinking…`,
  /** @type {(who: Who, pits: number[]) => string} */
  played: (who, pits) => `${who ?? "You"} played ${listOf(pits.map((pit) => `pit ${pit}`), "and then")}.`,
  /** @type {(count: number) => string} */
  laps: (count) => `A relay of ${count} laps.`,
  /** @type {(lap: number, owner: Who, pit: number) => string} */
  lap: (lap, owner, pit) => `Lap ${lap}: on from ${owner === null ? "your" : `${owner}’s`} pit ${pit}.`,
  /** @type {(count: number) => string} */
  captured: (count) => `Captured ${stonesInEnglish(count)}!`,
  again: "Extra turn!",
  /** @type {(empty: Who, taker: Who, count: number, ownRow: boolean) => string} */
  leftovers: (empty, taker, count, ownRow) =>
    `${empty === null ? "Your" : `${empty}’s`} row is empty, so ${taker ?? "you"} ${ownRow ? "keep" : "take"}${taker === null ? "" : "s"} the ${stonesInEnglish(count)} left.`,
  cleared: "No stones are left.",
  undone: "Move taken back.",
  /** @type {(who: Who, high: number, low: number) => string} */
  won: (who, high, low) => `${who === null ? "You win" : `${who} wins`} ${high}–${low}!`,
  /** @type {(each: number) => string} */
  drawn: (each) => `A draw, ${each}–${each}.`,
  /** @type {(who: Who, pit: number, count: number) => string} */
  pit: (who, pit, count) => `${who === null ? "Your pit" : `${who}, pit`} ${pit}: ${stonesInEnglish(count)}`,
  /** @type {(who: Who, count: number) => string} */
  store: (who, count) => `${who === null ? "Your store" : `${who}, store`}: ${stonesInEnglish(count)}`,
  /** @type {(pit: number, margins: boolean) => string} */
  advice: (pit, margins) =>
    `Pit ${pit} looks best. The numbers show your ${margins ? "final lead" : "chances"}.`,
  seeking: "Looking for a hint…",
  failed: "This browser would not let the computer think. Two people can still play.",
  /** @type {(rules: import("./rules.js").Rules) => string[]} */
  rules: ({ clockwise, capture, leftovers, relay }) => [
    `Pick one of your pits. Its stones are sown one by one, ${clockwise ? "clockwise" : "counter-clockwise"}, into the next pits and your own store, but not the other store.`,
    "If the last stone lands in your store, you go again.",
    relay === "none"
      ? ""
      : `If it lands among other stones ${relay === "own" ? "in one of your pits" : "in a pit on either side"}, pick them all up and sow on. Tap a pit to skip to the end of it.`,
    {
      opposite: "If it lands in an empty pit of yours, you capture the stones opposite. Your own stone stays.",
      both: "If it lands in an empty pit of yours and there are stones opposite, you capture them and your own stone.",
      always: "If it lands in an empty pit of yours, you capture it and any stones opposite.",
      none: "There are no captures.",
    }[capture],
    `The game ends when a row is empty. ${leftovers === "owner" ? "The other player keeps the stones that are left in their row." : "The player with the empty row takes all the stones that are left."}`,
    "The player with the most stones in their store wins.",
  ],
};

/** @type {typeof ENGLISH} */
const DANISH = {
  labels: {
    newGame: "Nyt spil",
    undo: "Fortryd",
    hint: "Tip",
    level: "Niveau",
    game: "Regler",
    opponent: "Spil mod",
    computer: "Computeren",
    friend: "En ven, på denne skærm",
    starter: "Hvem begynder",
    stones: "Kugler i hvert hul",
    start: "Start",
    cancel: "Annuller",
    rules: "Sådan spiller du",
    board: "Brættet",
    keys: "Taster: Spil et hul med dets nummer eller med piletasterne og Enter. H giver et tip, U fortryder, og N starter forfra.",
    otherLanguage: "English",
  },
  levels: ["De mindste", "Begynder", "Meget let", "Let", "Middel", "Øvet", "Svær", "Ekspert", "Mester", "Fuld styrke"],
  games: {
    kalaha: "Dansk kalaha",
    kalah: "Kalah, som i de fleste apps",
    "kalah-empty-capture": "Kalah med tom erobring",
    "capture=both,leftovers=empty-side": "Svensk kalaha",
    avalanche: "Lavine",
  },
  summary: ({ capture, leftovers, relay }) =>
    [
      relay === "none" ? "" : "Lander den sidste kugle blandt andre, tager du dem op og fortsætter.",
      {
        opposite: "Du erobrer kun kuglerne overfor.",
        both: "Når du erobrer, får du også din egen kugle.",
        always: "Når du erobrer, får du også din egen kugle, selv uden kugler overfor.",
        none: "Ingen erobring.",
      }[capture],
      leftovers === "owner" ? "Til sidst beholder du det, der er i din række." : "Den, der først løber tør, får resten.",
    ].join(" ").trim(),
  you: "Dig",
  computer: "Computeren",
  player: (seat) => `Spiller ${seat + 1}`,
  turn: (who) => (who === null ? "Din tur." : `${who} har turen.`),
  thinking: (who) => `${who} tænker …`,
  played: (who, pits) => `${who ?? "Du"} spillede ${listOf(pits.map((pit) => `hul ${pit}`), "og så")}.`,
  laps: (count) => `En kæde på ${count} omgange.`,
  lap: (lap, owner, pit) => `Omgang ${lap}: videre fra ${owner === null ? `dit hul ${pit}` : `hul ${pit} hos ${owner}`}.`,
  captured: (count) => `Erobrede ${stonesInDanish(count)}!`,
  again: "Ekstra tur!",
  leftovers: (empty, taker, count, ownRow) =>
    `${empty === null ? "Din række" : `Rækken hos ${empty}`} er tom, så ${taker ?? "du"} ${ownRow ? "beholder" : "får"} ${count === 1 ? "den sidste kugle" : `de sidste ${count} kugler`}.`,
  cleared: "Der er ikke flere kugler.",
  undone: "Trækket er fortrudt.",
  won: (who, high, low) => `${who ?? "Du"} vinder ${high}–${low}!`,
  drawn: (each) => `Uafgjort, ${each}–${each}.`,
  pit: (who, pit, count) => `${who === null ? "Dit hul" : `${who}, hul`} ${pit}: ${stonesInDanish(count)}`,
  store: (who, count) => `${who === null ? "Din kalaha" : `${who}, kalaha`}: ${stonesInDanish(count)}`,
  advice: (pit, margins) =>
    `Hul ${pit} ser bedst ud. Tallene viser ${margins ? "dit forspring til sidst" : "dine chancer"}.`,
  seeking: "Leder efter et tip …",
  failed: "Denne browser ville ikke lade computeren tænke. To personer kan stadig spille.",
  rules: ({ clockwise, capture, leftovers, relay }) => [
    `Vælg et af dine huller. Kuglerne lægges én ad gangen ${clockwise ? "med" : "mod"} uret i de næste huller og i din egen kalaha, men ikke i modstanderens.`,
    "Lander den sidste kugle i din kalaha, må du trække igen.",
    relay === "none"
      ? ""
      : `Lander den blandt andre kugler ${relay === "own" ? "i et af dine huller" : "i et hul på en af siderne"}, tager du dem alle op og fortsætter. Tryk på et hul for at springe til enden.`,
    {
      opposite: "Lander den i et af dine tomme huller, erobrer du kuglerne overfor. Din egen kugle bliver liggende.",
      both: "Lander den i et af dine tomme huller, og er der kugler overfor, erobrer du dem og din egen kugle.",
      always: "Lander den i et af dine tomme huller, erobrer du den og eventuelle kugler overfor.",
      none: "Man kan ikke erobre kugler.",
    }[capture],
    `Spillet slutter, når en række er tom. ${leftovers === "owner" ? "Den anden spiller beholder kuglerne i sin række." : "Spilleren med den tomme række får alle de kugler, der er tilbage."}`,
    "Den, der har flest kugler i sin kalaha, vinder.",
  ],
};

export const TEXTS = { en: ENGLISH, da: DANISH };
