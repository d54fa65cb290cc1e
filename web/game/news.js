// Puts a turn into words.

/** @typedef {import("./texts.js").Who} Who */

/**
 * All of the turn, so that it can be followed with no animation, or with a screen reader.
 * @param {import("./match.js").Match} match
 * @param {typeof import("./texts.js").TEXTS.en} texts
 * @param {(seat: number) => Who} who
 * @returns {string}
 */
export function describeTurn(match, texts, who) {
  const turn = match.latestTurn;
  if (turn.length === 0) return "";
  const { seat, outcome } = turn[turn.length - 1];
  const remarks = [texts.played(who(seat), turn.map(({ pit }) => pit + 1))];
  if (outcome.laps.length > 1) remarks.push(texts.laps(outcome.laps.length));
  if (outcome.captured > 0) remarks.push(texts.captured(outcome.captured));
  if (outcome.next === "again") remarks.push(texts.again);
  if (outcome.leftovers.length > 0) {
    /** @type {(place: number) => number} */
    const ownerOf = (place) => (place > match.rules.pits ? 1 - seat : seat);
    const { from, to } = outcome.leftovers[0];
    remarks.push(texts.leftovers(who(1 - ownerOf(from)), who(ownerOf(to)), outcome.leftOver, ownerOf(from) === ownerOf(to)));
  } else if (outcome.next === "over") {
    remarks.push(texts.cleared);
  }
  return remarks.join(" ");
}
