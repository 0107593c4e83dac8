// What bundle.py sends to the browser, as pack.js reads it.

interface Bundle {
  resources: Resources;
  /** A value of CSS's `background`, or an image to cover the element with. */
  background: string | Blob;
  poster?: Blob;
  atlases: Atlas[];
  /** For each switch, the digit that each of its values puts in a key of `configurations`. */
  switches: Record<string, Record<string, number>>;
  configurations: Record<string, ConfigurationIndex>;
  tables: (ClockTable | StateTable)[];
}

/** Where a configuration's parts are in `Bundle.tables` and `Bundle.atlases`. */
interface ConfigurationIndex {
  clock: number;
  byFold: number;
  byProgress: number;
  atlases: number[];
  scales: number[];
}

interface Resources {
  /** The vertex and the fragment shader of each program. */
  programs: Record<string, string[] & { key?: string }>;
  /** The programs that take their alpha from the canvas, and those whose triangles run the other way. */
  erasing: string[];
  mirroring: string[];
  bindings: Record<string, number>;
  format: [attribute: string, floats: number][];
  vertices: Float32Array;
  parts: Record<string, { first: number; count: number; display: number; block: Float32Array }>;
  frame: number[];
  sharpFrom: number;
  whenSmall: Record<string, string>;
  leafTravel: number;
}

type Curve = { keys: number[]; values: number[] };

interface ClockTable {
  progress: Curve;
  fold: Curve;
  start: number;
  end: number;
  length: number;
  returns: number | null;
}

type Draw = [program: string, part: string];

interface StateTable {
  keys: Float32Array;
  columns: (Float32Array | number)[];
  orders: Draw[][];
  order: Float32Array;
}

interface FrameState {
  block: Float32Array;
  distance: number;
  draws: Draw[];
}

type Patch<Image> = [x: number, y: number, image: Image];

interface Atlas {
  colour: Patch<Blob>[];
  alpha: Patch<Blob>[];
  neutral: number;
  texels: number[];
  resamplings: Resampling<Float32Array[]>[];
}

/** In a bundle, `Numbers` has a row for each term. For one canvas, the terms are added up. */
interface Resampling<Numbers = Float32Array> {
  scale: number;
  least: number;
  most?: number[];
  size: [number, number];
  halfway: [number, number];
  block: Numbers;
  passes: Numbers;
  weights: Numbers;
  key: string;
}

declare module "*.css" {
  const text: string;
  export default text;
}
