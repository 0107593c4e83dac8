// Look-ups in the tables that tables.py builds.

/** @param {number} value @param {number} low @param {number} high */
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** The row at or before `key`, and how far `key` is toward the next. @param {ArrayLike<number>} keys @param {number} key @returns {[number, number]} */
function locate(keys, key) {
  let low = 0;
  for (let high = keys.length - 1; high - low > 1; ) {
    const middle = (low + high) >> 1;
    if (keys[middle] <= key) low = middle;
    else high = middle;
  }
  return [low, clamp((key - keys[low]) / (keys[low + 1] - keys[low]) || 0, 0, 1)];
}

/** @param {ArrayLike<number>} values @param {number} row @param {number} share */
const between = (values, row, share) => values[row] * (1 - share) + values[row + 1] * share;

/** Rounding absorbs the last bits in which two routes to one pose differ. @param {Curve} curve @param {number} key @param {number} digits */
const lookUp = ({ keys, values }, key, digits) => +between(values, ...locate(keys, key)).toFixed(digits);

/**
 * The resampling for `shown` pixels to a millimetre, with its terms added up. Equal ones have equal keys.
 * @param {Atlas} atlas @param {number} shown @returns {Resampling}
 */
function resamplingAt({ resamplings, texels }, shown) {
  const resampling = resamplings.find(({ least }) => shown >= least) ?? resamplings[resamplings.length - 1];
  const scale = resampling.most ? Math.max(shown, resampling.least) : resampling.scale;
  const sides = (resampling.most ?? []).map((most, axis) => [Math.round(scale * texels[axis]), most]);
  const terms = [1, ...sides.flatMap(([side, most]) => [side - most, most / side - 1])];
  const sum = (/** @type {Float32Array[]} */ rows) =>
    rows?.[0].map((_, i) => terms.reduce((total, term, row) => total + term * rows[row][i], 0));
  const [block, passes, weights] = [resampling.block, resampling.passes, resampling.weights].map(sum);
  return { ...resampling, scale, block, passes, weights, key: String([resampling.least, sides]) };
}

/** One setting of the switches: its clock, frame states and atlases. */
export class Configuration {
  /** @param {Bundle} bundle @param {ConfigurationIndex} index */
  constructor(bundle, { clock, byFold, byProgress, atlases, scales }) {
    this.resources = bundle.resources;
    this.clock = /** @type {ClockTable} */ (bundle.tables[clock]);
    this.byFold = /** @type {StateTable} */ (bundle.tables[byFold]);
    this.byProgress = /** @type {StateTable | undefined} */ (bundle.tables[byProgress]);
    this.scales = scales;
    this.atlases = atlases.map((index) => bundle.atlases[index]);
    const folds = this.clock.fold.values;
    this.leastFold = folds.reduce((a, b) => Math.min(a, b));
    /** False where the device rests at one angle, and only the camera moves. */
    this.folds = !this.byProgress || folds.some((fold) => fold !== folds[0]);
  }

  /** Every draw that its frames make. */
  get draws() {
    return (this.byProgress ?? this.byFold).orders.flat();
  }

  /** Each atlas's resampling for a canvas. @param {number} width @param {number} height */
  resamplings(width, height) {
    return this.atlases.map((atlas) => resamplingAt(atlas, Math.min(width * this.scales[0], height * this.scales[1])));
  }

  /** @param {number} time */
  progressAt(time) {
    return lookUp(this.clock.progress, time, 10);
  }

  /** @param {number} time */
  foldAt(time) {
    return lookUp(this.clock.fold, this.progressAt(time), 6);
  }

  /** @param {number} progress */
  timeAtProgress(progress) {
    return this.clock.start + progress * (this.clock.end - this.clock.start);
  }

  /** When the motion first comes nearest to `fold`. @param {number} fold */
  timeAtFold(fold) {
    const { keys, values } = this.clock.fold;
    let least = Infinity;
    let progress = 0;
    for (let row = 0; row < keys.length - 1; row++) {
      const share = clamp((fold - values[row]) / (values[row + 1] - values[row]) || 0, 0, 1);
      const miss = Math.abs(between(values, row, share) - fold);
      if (miss < least - 1e-9) [least, progress] = [miss, between(keys, row, share)];
    }
    return this.timeAtProgress(progress);
  }

  /** At `fold` or, if that is null, at `time`. @param {number | null} fold @param {number} time @returns {FrameState} */
  frameState(fold, time) {
    const timed = fold === null && this.byProgress;
    const { keys, columns, orders, order } = timed || this.byFold;
    const [row, share] = locate(keys, timed ? this.progressAt(time) : (fold ?? this.foldAt(time)));
    const values = Float32Array.from(columns, (column) =>
      typeof column === "number" ? column : between(column, row, share),
    );
    return {
      block: values.subarray(0, -1),
      distance: values[values.length - 1],
      draws: orders[order[row + Math.round(share)]],
    };
  }
}
