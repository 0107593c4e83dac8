// Look-ups in the tables that tables.py builds.

export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** The row at or before `key`, and how far `key` is toward the next. */
function locate(keys, key) {
  let low = 0;
  for (let high = keys.length - 1; high - low > 1;) {
    const middle = (low + high) >> 1;
    if (keys[middle] <= key) low = middle;
    else high = middle;
  }
  return [low, clamp((key - keys[low]) / (keys[low + 1] - keys[low]) || 0, 0, 1)];
}

const between = (values, row, share) => values[row] * (1 - share) + values[row + 1] * share;

/** Rounding absorbs the last bits in which two routes to one pose differ. */
const lookUp = ({ keys, values }, key, digits) => +between(values, ...locate(keys, key)).toFixed(digits);

/** The resampling of resampling.py for `shown` pixels to a millimetre, with its terms added up. Equal resamplings have equal keys. */
function resamplingAt({ resamplings, texels }, shown) {
  const resampling = resamplings.find(({ least }) => shown >= least) ?? resamplings.at(-1);
  const scale = resampling.most ? Math.max(shown, resampling.least) : resampling.scale;
  const sides = (resampling.most ?? []).map((most, axis) => [Math.round(scale * texels[axis]), most]);
  const terms = [1, ...sides.flatMap(([side, most]) => [side - most, most / side - 1])];
  const sum = (rows) => rows?.[0].map((_, i) => terms.reduce((total, term, row) => total + term * rows[row][i], 0));
  const [block, passes, weights] = [resampling.block, resampling.passes, resampling.weights].map(sum);
  return { ...resampling, scale, block, passes, weights, key: String([resampling.least, sides]) };
}

/** One setting of the switches: its clock, poses and atlases. */
export class Configuration {
  constructor(bundle, { clock, byFold, byProgress, atlases, scales }) {
    this.clock = bundle.tables[clock];
    this.byFold = bundle.tables[byFold];
    this.byProgress = bundle.tables[byProgress];
    this.scales = scales;
    this.atlases = atlases.map((index) => bundle.atlases[index]);
  }

  /** Each atlas's resampling for a canvas. */
  resamplings(width, height) {
    return this.atlases.map((atlas) => resamplingAt(atlas, Math.min(width * this.scales[0], height * this.scales[1])));
  }

  progressAt(time) {
    return lookUp(this.clock.progress, time, 10);
  }

  foldAt(time) {
    return lookUp(this.clock.fold, this.progressAt(time), 6);
  }

  timeAtProgress(progress) {
    return this.clock.start + progress * (this.clock.end - this.clock.start);
  }

  /** When the motion first comes nearest to `fold`. */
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

  /** The `Pose` block, the camera's distance and the parts to draw, at `fold` or, if that is null, at `time`. */
  frameState(fold, time) {
    const timed = fold === null && this.byProgress;
    const { keys, columns, orders, order } = timed || this.byFold;
    const [row, share] = locate(keys, timed ? this.progressAt(time) : (fold ?? this.foldAt(time)));
    const values = Float32Array.from(columns, (column) => (column.length ? between(column, row, share) : column));
    return { block: values.subarray(0, -1), distance: values.at(-1), draws: orders[order[row + Math.round(share)]] };
  }
}
