// What bundle.py sends to the browser, as pack.js reads it.

interface Bundle {
  /** All that is large. A `Key` names one. */
  // biome-ignore lint/suspicious/noExplicitAny: a part's type follows from the field that names it
  parts: Record<Key, any>;
  resources: Key;
  /** The canvas that it is laid out for, or null if it fits any. */
  size: [number, number] | null;
  /** Where it fits any canvas: a value of CSS's `background`, or an image to cover the element with. */
  background: Key;
  sound: Key;
  poster?: Blob;
  label?: string;
  /** For each switch, the digit that each of its values puts in a key of `configurations`. */
  switches: Record<string, Record<string, number>>;
  configurations: Record<string, ConfigurationIndex>;
}

/** Where a bundle has no such part, it gives no key, and the look-up gives `undefined`. */
type Key = string;

interface ConfigurationIndex {
  clock: Key;
  byFold: Key;
  byProgress: Key;
  posterTime?: number;
  shots: (Pick<Shot, "start" | "playRanges"> & { pictures: Key[]; tracks: Key; background: Key; layers: Key })[];
}

interface Shot {
  start: number;
  /** The inner display's and the cover's. */
  pictures: Picture[];
  playRanges: ([start: number, from: number, to: number] | null)[];
  /** States by the time since `start`, each of the shot that is `offset` after this one. */
  tracks?: [offset: number, states: StateTable][];
  /** `surround` is CSS's `background` for the rest of the element. */
  background?: { image: Blob | null; surround: string };
  /** `sides` are its left, top, right and bottom at rest, as fractions of the canvas. */
  layers?: { image: Blob; sides: number[] }[];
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
  square: { first: number; count: number };
  /** Where the `Frame` block has the frame's width and height, and how many floats it has. */
  frame: number[];
  frameLength: number;
  /** The programs that most blur pyramids need. */
  filters: string[];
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
  /** From and to where, across its pictures, it may read more of a blur pyramid than level 0. */
  blurred: Float32Array;
  draws: Draw[];
}

/** A frame is the weighted mean of its samples. */
interface Sample extends FrameState {
  weight: number;
  shot: Shot;
  /** For each of the shot's layers: its scale, its shift across and down, and its opacity. */
  layers: Float32Array;
  pictures: Picture[];
  /** The time in each recording, and 1 where that runs on with the film's time. */
  pictureTimes: (number | null)[];
  pictureRates: number[];
}

type Patch<Image> = [x: number, y: number, image: Image];

interface Picture {
  patches: Patch<Blob>[];
  video?: Clip;
  ladder: Key;
  /** That part, once it has been looked up. */
  pyramids: Ladder;
}

/** A recording's video, and times in the recording: of the file's start, the first frame that plays, and the still. */
interface Clip {
  file: Blob | string;
  origin: number;
  first: number;
  still: number;
}

/** Empty while the video seeks. */
type VideoFrameAt = { video?: HTMLVideoElement; time?: number };

/** A picture's blur pyramids. The first is for `scale` pixels to a millimetre, and each next one for less. */
interface Ladder {
  scale: number;
  perOctave: number;
  steps: PyramidStep[];
}

type TextureName = "picture" | "atlas" | "reduction" | "scratch";

interface PyramidStep {
  sizes: Record<TextureName, [number, number]>;
  block: Float32Array;
  scaling: Passes;
  blurring: Passes;
}

interface Passes {
  batches: [program: string, source: TextureName, target: TextureName, count: number][];
  passes: Float32Array;
}

type LinkedProgram = { program: WebGLProgram; view: WebGLUniformLocation };

declare module "*.css" {
  const text: string;
  export default text;
}
