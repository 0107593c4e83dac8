// Look-ups in the tables that tables.py builds.

/** @param {number} value @param {number} low @param {number} high */
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** The row at or before `key`, and how far `key` is toward the next. @param {ArrayLike<number>} keys @param {number} key @returns {[number, number]} */
function locate(keys, key) {
  let low = 0;
  for (let high = keys.length - 1; high - low > 1;) {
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

/** One setting of the switches: its clock and its shots. A scene without shots has one. */
export class Configuration {
  /** @param {Bundle} bundle @param {ConfigurationIndex} index */
  constructor({ parts, resources, sound }, { clock, byFold, byProgress, shots, posterTime }) {
    /** @type {Resources} */
    this.resources = parts[resources];
    /** @type {Blob | string | undefined} */
    this.sound = parts[sound];
    /** @type {ClockTable} */
    this.clock = parts[clock];
    /** Absent where only the time says what it shows. @type {StateTable | undefined} */
    this.byFold = parts[byFold];
    /** @type {StateTable | undefined} */
    this.byProgress = parts[byProgress];
    /** @type {Shot[]} */
    this.shots = shots.map((shot) => ({
      ...shot,
      pictures: shot.pictures.map((key) => Object.assign(parts[key], { pyramids: parts[parts[key].ladder] })),
      tracks: parts[shot.tracks],
      background: parts[shot.background],
      layers: parts[shot.layers],
    }));
    this.posterTime = posterTime;
    const folds = this.clock.fold.values;
    this.leastFold = folds.reduce((a, b) => Math.min(a, b));
    /** Whether the fold says how far it has come. It does not in a film, or where only the camera moves. */
    this.folds = this.byFold && (!this.byProgress || folds.some((fold) => fold !== folds[0]));
  }

  /** Every draw that the frames of `shots` make. @param {Shot[]} shots */
  drawsOf(shots) {
    const tables = shots.flatMap(({ tracks }) => tracks?.map(([, table]) => table) ?? this.byProgress ?? this.byFold);
    return tables.flatMap((table) => table?.orders.flat() ?? []);
  }

  /** @param {number} time */
  shotIndexAt(time) {
    return this.shots.findLastIndex(({ start }) => start <= time + 1e-9);
  }

  /** The shots that are on show at `time`, or soon may be. @param {number} time */
  shotsAround(time) {
    const [index, { length }] = [this.shotIndexAt(time), this.shots];
    return this.shots.filter((_, other) => Math.abs(other - index) < 2 || other === (index + 1) % length);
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

  /**
   * The frame at `fold` or, if that is null, at `time`: one sample, or the two of a dissolve.
   * @param {number | null} fold @param {number} time @returns {Sample[]}
   */
  samples(fold, time) {
    const { shots, byFold, byProgress } = this;
    if (byFold) {
      const timed = fold === null && byProgress;
      const key = timed ? this.progressAt(time) : (fold ?? this.foldAt(time));
      return [this.#sample(timed || byFold, key, shots[0], time)];
    }
    const index = this.shotIndexAt(time);
    const samples = (shots[index].tracks ?? []).map(([offset, table]) => {
      const shot = shots[(index + offset) % shots.length];
      // A loop dissolves into the film's first frame.
      return this.#sample(table, time - shots[index].start, shot, offset > 0 ? 0 : time - shot.start);
    });
    return samples.filter(({ weight }) => weight);
  }

  /** @param {StateTable} table @param {number} key @param {Shot} shot @param {number} time since the shot began */
  #sample({ keys, columns, orders, order }, key, shot, time) {
    const [row, share] = locate(keys, key);
    const values = Float32Array.from(columns, (column) =>
      typeof column === "number" ? column : between(column, row, share),
    );
    const end = this.resources.frameLength;
    // As playback/play_range.py has it, the first and last frames hold.
    const played = shot.playRanges.map((range) => range && [range[1] + time - range[0], range[1], range[2] - 0.002]);
    return {
      block: values.subarray(0, end),
      distance: values[end],
      weight: values[end + 1],
      blurred: values.subarray(end + 2, end + 4),
      layers: values.subarray(end + 4),
      draws: orders[order[row + Math.round(share)]],
      shot,
      pictures: shot.pictures,
      pictureTimes: played.map((times) => times && clamp(times[0], times[1], times[2])),
      pictureRates: played.map((times) => Number(times && times[0] > times[1] && times[0] < times[2])),
    };
  }
}
