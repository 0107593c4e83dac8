// What the server sends. Each type names the Python that makes it.

type Session = import("./session.js").Session;
// biome-ignore lint/suspicious/noExplicitAny: each option has its own type, which only Python declares
type Values = Record<string, any>;

/** controls.py */
interface Control {
  name: string;
  label: string;
  help: string;
  section: string;
  folded: boolean;
  kind: "switch" | "choice" | "number" | "numbers" | "text" | "file" | "keys";
  default: Values[string];
  choices: (string | number)[];
  takes: ("colour" | "file" | "number" | "text")[];
  parts: string[];
  range: [number, number, number] | null;
  unit: string;
  longest: number | null;
  overrules: string[];
  shared: boolean;
}

/** routes.py */
interface Start {
  document: string;
  controls: Control[];
  shotSections: string[];
  canvases: Record<string, [number, number]>;
  swatches: Record<string, Record<string, string>>;
  formats: Record<
    string,
    { label: string; use: string; alpha: boolean; still: boolean; each_shot: boolean; ignores: string[] }
  >;
  largestUpload: number;
  mostFiles: number;
}

/** uploads.py */
interface Upload {
  id: string;
  name: string;
  kind: string;
  size: [number, number] | null;
  shown: number[];
  seconds: number;
}

interface Checkpoint {
  time: number;
  fold: number;
}

/** summary.py. Times are the film's, in seconds. */
interface Shot {
  start: number;
  length: number;
  rest: number;
  values: Values;
  automatic: Values;
  files: Record<string, string>;
  motion: { start: number; end: number; mirror: number | null; span: number; checkpoints: Checkpoint[] };
  aspects: { picture: number; cover: number };
  zoomsOn: { option: string; time: number };
  text: Record<string, { box: number[]; column: number[]; centred: boolean; behind: number[] } | undefined>;
}

/** editor.py */
interface State {
  id: string;
  revision: number;
  canUndo: boolean;
  canRedo: boolean;
  table: Values;
  variants: string[];
  variant: string | null;
  files: Record<string, Upload>;
  missing: string[];
  savesAsArchive: boolean;
  choices: { fold?: number; time?: number };
  notices: string[];
  trouble: string;
  /** The server leaves out each part that the page said it has. */
  bundle: { sound: string | null; parts: Record<string, unknown> };
  shots: Shot[];
  length: number;
  curve: [number, number][];
  followsFold: boolean;
}

/** exports.py */
interface Export {
  id: string;
  name: string;
  state: "running" | "done" | "failed" | "cancelled";
  done: number;
  total: number;
  size: number;
  error: string;
  notices: string[];
  downloaded: boolean;
}
