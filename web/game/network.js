// The gated network's forward pass, as training/torch/networks/gated.cpp defines it.
import { capturesAt, flipped, sow, storeLead, sweepStones } from "./rules.js";

/** @typedef {import("./rules.js").Position} Position */
/**
 * @typedef {object} Model
 * @property {number} width
 * @property {number} blocks
 * @property {boolean} margins Whether it predicts the lead in stones, and not win, draw or loss.
 * @property {boolean} hasDoubt Whether it also predicts the error of its value.
 * @property {number} total The largest count that has a row of its own.
 * @property {number} rows
 * @property {number[]} firstRows
 * @property {number[]} zeros For each input, the value that stands for none.
 * @property {number} largestCapture
 * @property {number} largestYield
 * @property {number} slopeScale
 * @property {number} valueScale
 * @property {number} winWorth
 * @property {boolean} inHalves Whether a weight has 16 bits, and not 32.
 * @property {string} weights In base 64: the embedding, each block, the head, and any doubt.
 */

/**
 * The stones opposite the landing pit, plus one, if the move ends in an empty pit; otherwise 0.
 * @param {Position} position
 * @param {number} pit
 * @returns {number}
 */
function captureBy(position, pit) {
  const ring = position.length - 1;
  const stones = position[pit];
  const landing = (pit + stones) % ring;
  if (stones === 0 || stones > ring || landing >= (ring - 1) / 2) return 0;
  if (landing !== pit && position[landing] > 0) return 0;
  return position[ring - 1 - landing] + (pit + stones >= ring ? 2 : 1);
}

/**
 * With relays: the stones that a move stores, and `largest` more if it ends in the store.
 * @param {import("./rules.js").Rules} rules
 * @param {Position} position
 * @param {number} pit
 * @param {number} largest
 * @returns {number}
 */
function yieldOfRelay(rules, position, pit, largest) {
  if (position[pit] === 0) return 0;
  const board = position.slice();
  const { landing } = sow(rules, board, pit);
  sweepStones(board, capturesAt(rules, board, landing));
  const stored = board[rules.pits] - position[rules.pits];
  return landing === rules.pits ? largest + stored : Math.min(stored, largest);
}

/** @type {(model: Model) => Float32Array} */
function weightsOf({ weights, inHalves }) {
  const text = atob(weights);
  const { buffer } = new Uint8Array(text.length).map((_, i) => text.charCodeAt(i));
  if (!inHalves) return new Float32Array(buffer);
  // With its sign, exponent and fraction in their places, a half differs from a float by a power of two.
  const shifted = new Uint32Array(new Uint16Array(buffer)).map((half) => ((half & 0x8000) << 16) | ((half & 0x7fff) << 13));
  return new Float32Array(shifted.buffer).map((number) => number * 2 ** 112);
}

/**
 * Adds `input` times a matrix to `output`, four rows at a time, and skips rows whose input is 0.
 * @param {Float64Array} output
 * @param {Float64Array} input
 * @param {Float32Array} matrix
 */
function addProduct(output, input, matrix) {
  const columns = output.length;
  let row = 0;
  const nextRow = () => {
    while (row < input.length && input[row] === 0) row++;
    return row < input.length ? row++ : -1;
  };
  for (let a = nextRow(); a >= 0; a = nextRow()) {
    const b = nextRow(), c = nextRow(), d = nextRow();
    const xa = input[a], xb = b < 0 ? 0 : input[b], xc = c < 0 ? 0 : input[c], xd = d < 0 ? 0 : input[d];
    const ra = a * columns, rb = Math.max(b, 0) * columns, rc = Math.max(c, 0) * columns, rd = Math.max(d, 0) * columns;
    for (let i = 0; i < columns; i++) {
      output[i] += xa * matrix[ra + i] + xb * matrix[rb + i] + xc * matrix[rc + i] + xd * matrix[rd + i];
    }
  }
}

export class Network {
  /**
   * @param {Model} model
   * @param {import("./rules.js").Rules} rules
   */
  constructor(model, rules) {
    const { width, firstRows } = model;
    const { pits } = rules;
    const numbers = weightsOf(model);
    let used = 0;
    /** @type {(count: number) => Float32Array} */
    const take = (count) => numbers.subarray(used, (used += count));
    this.model = model;
    this.rules = rules;
    this.table = take(model.rows * width);
    // Each row takes in its share of its input's slope.
    firstRows.forEach((first, input) => {
      const slope = take(width);
      for (let row = first; row < (firstRows[input + 1] ?? model.rows); row++) {
        const factor = model.slopeScale * (row - first - model.zeros[input]);
        for (let i = 0; i < width; i++) this.table[row * width + i] += factor * slope[i];
      }
    });
    this.blocks = Array.from({ length: model.blocks }, () => ({
      into: take(2 * width * width),
      bias: take(2 * width),
      out: take(width * width),
    }));
    this.head = take(width * (pits + 1));
    this.headBias = take(pits + 1);
    this.doubt = model.hasDoubt ? take(width + 1) : new Float32Array(width + 1); // Its last number is the bias.
    this.hidden = new Float64Array(width);
    this.wide = new Float64Array(2 * width);
    this.gated = new Float64Array(width);
    this.outputs = new Float64Array(pits + 1);
  }

  /**
   * @param {Position} position
   * @returns {number[]}
   */
  encode(position) {
    const { rules } = this;
    const { total, largestCapture, largestYield, margins } = this.model;
    const sides = [position, flipped(position)];
    const inputs = [];
    for (const side of sides) for (let pit = 0; pit < rules.pits; pit++) inputs.push(Math.min(side[pit], total));
    for (const side of sides) {
      for (let pit = 0; pit < rules.pits; pit++) {
        const input = rules.relay === "none" ? captureBy(side, pit) : yieldOfRelay(rules, side, pit, largestYield);
        inputs.push(Math.min(input, largestCapture));
      }
    }
    if (!margins) inputs.push(Math.max(-total, Math.min(storeLead(position), total)) + total);
    return inputs;
  }

  /**
   * @param {Position} position
   * @returns {{logits: number[], value: number, logDoubt: number}} The value is for the mover, without the stores.
   */
  evaluate(position) {
    const { hidden, wide, gated, outputs, table, model } = this;
    const { width } = model;
    hidden.fill(0);
    this.encode(position).forEach((value, input) => {
      const row = (model.firstRows[input] + value) * width;
      for (let i = 0; i < width; i++) hidden[i] += table[row + i];
    });
    for (const block of this.blocks) {
      wide.set(block.bias);
      addProduct(wide, hidden, block.into);
      for (let i = 0; i < width; i++) gated[i] = Math.max(wide[i], 0) * wide[width + i];
      addProduct(hidden, gated, block.out);
    }
    outputs.set(this.headBias);
    addProduct(outputs, hidden, this.head);
    const logits = [];
    for (let pit = 0; pit < this.rules.pits; pit++) logits.push(outputs[pit]);
    let logDoubt = this.doubt[width];
    for (let i = 0; i < width; i++) logDoubt += hidden[i] * this.doubt[i];
    return { logits, value: model.valueScale * outputs[this.rules.pits], logDoubt };
  }
}
