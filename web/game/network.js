// The network's forward pass. models/shape.h gives the formulas.
import { flipped, storeLead } from "./rules.js";

/** @typedef {import("./rules.js").Position} Position */
/**
 * @typedef {object} Model
 * @property {number} width
 * @property {number} blocks
 * @property {boolean} margins Whether it predicts the lead in stones, and not win, draw or loss.
 * @property {number} total The largest count that has a row of its own.
 * @property {number} rows
 * @property {number[]} firstRows
 * @property {number} largestCapture
 * @property {number} valueScale
 * @property {number} winWorth
 * @property {string} weights Float32, in base 64: the embedding, each block, and the head.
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
   * @param {number} pits
   */
  constructor(model, pits) {
    const { width } = model;
    const text = atob(model.weights);
    const bytes = new Uint8Array(text.length).map((_, i) => text.charCodeAt(i));
    const numbers = new Float32Array(bytes.buffer);
    let used = 0;
    /** @type {(count: number) => Float32Array} */
    const take = (count) => numbers.subarray(used, (used += count));
    this.model = model;
    this.pits = pits;
    this.table = take(model.rows * width);
    this.blocks = Array.from({ length: model.blocks }, () => ({
      into: take(2 * width * width),
      bias: take(2 * width),
      out: take(width * width),
    }));
    this.head = take(width * (pits + 1));
    this.headBias = take(pits + 1);
    this.hidden = new Float64Array(width);
    this.wide = new Float64Array(2 * width);
    this.gated = new Float64Array(width);
  }

  /**
   * @param {Position} position
   * @returns {number[]}
   */
  encode(position) {
    const { total, largestCapture, margins } = this.model;
    const sides = [position, flipped(position)];
    const inputs = [];
    for (const side of sides) for (let pit = 0; pit < this.pits; pit++) inputs.push(Math.min(side[pit], total));
    for (const side of sides) {
      for (let pit = 0; pit < this.pits; pit++) inputs.push(Math.min(captureBy(side, pit), largestCapture));
    }
    if (!margins) inputs.push(Math.max(-total, Math.min(storeLead(position), total)) + total);
    return inputs;
  }

  /**
   * @param {Position} position
   * @returns {{logits: Float64Array, value: number}} The value is for the mover, without the stores.
   */
  evaluate(position) {
    const { hidden, wide, gated, table, model } = this;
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
    const outputs = Float64Array.from(this.headBias);
    addProduct(outputs, hidden, this.head);
    return { logits: outputs.subarray(0, this.pits), value: model.valueScale * outputs[this.pits] };
  }
}
