// The document, its history, and the server's preview of it. Python judges every change; a refused one is taken back.

import { toast } from "./dom.js";
import { request } from "./server.js";

const MERGE_MS = 700;
const LONGEST_HISTORY = 200;

const without = (table) => Object.fromEntries(Object.entries(table).filter(([, value]) => value != null));

/** Fires "change" when the document or its preview does, and "preview" before that when the preview does. */
export class Session extends EventTarget {
  preview = null;
  past = [];
  future = [];

  #keptAs;
  #accepted;
  #parts = {};
  #have = {};
  #wanted = null; // what to ask for next
  #asking = null;
  #frameTime = 0;
  #lastStep = {};

  constructor(start) {
    super();
    this.start = start;
    this.options = new Map(start.options.map((option) => [option.name, option]));
    this.uploads = new Map(start.uploads.map((upload) => [upload.id, upload]));
    this.#keptAs = `duofold ${JSON.stringify(start.document)}`; // a studio that starts with another picture starts afresh
    const kept = JSON.parse(sessionStorage.getItem(this.#keptAs));
    this.#accepted = start.document;
    this.document = kept && Object.values(kept.files).every((id) => this.uploads.has(id)) ? kept : start.document;
    this.#ask({});
  }

  value(name) {
    return this.document.options[name] ?? this.options.get(name).default;
  }

  file(slot) {
    return this.uploads.get(this.document.files[slot]);
  }

  /** Null takes an option or a file away. Changes of one `gesture` are undone together. */
  change(options, files = {}, gesture = null) {
    const document = {
      options: without({ ...this.document.options, ...options }),
      files: without({ ...this.document.files, ...files }),
    };
    return this.replace(document, gesture);
  }

  replace(document, gesture = null) {
    this.document = document;
    return this.#ask({ step: { gesture } });
  }

  /** Moves the camera of `document`. The server works out where it then stands. */
  turn(document, turn, gesture) {
    this.#ask({ step: { gesture }, base: document, turn });
  }

  /** Shows a recording's frame at `time`. */
  showFrame(time) {
    if (time === this.#frameTime) return;
    this.#frameTime = time;
    this.#ask(this.#wanted ?? {});
  }

  undo() {
    this.#travel(this.past, this.future);
  }

  redo() {
    this.#travel(this.future, this.past);
  }

  /** Resolves when the server has judged every change so far. */
  settled() {
    return this.#asking;
  }

  get bundle() {
    const { resources, background, atlases, shown } = this.#parts;
    const { configuration, tables } = this.preview;
    return { resources, background, atlases, tables, switches: {}, configurations: { "": { ...configuration, atlases: shown } } };
  }

  async #travel(from, to) {
    while (this.#asking) await this.#asking;
    if (!from.length) return;
    to.push(this.document);
    this.document = this.#accepted = from.pop();
    this.#lastStep = {};
    this.#ask({});
  }

  /** One request is out at a time, and only the latest of those that wait is sent. */
  #ask(wanted) {
    this.#wanted = wanted;
    this.dispatchEvent(new Event("change"));
    return (this.#asking ??= this.#askAll());
  }

  async #askAll() {
    let accepted;
    document.body.classList.add("busy");
    while (this.#wanted) {
      const wanted = this.#wanted;
      this.#wanted = null;
      try {
        await this.#fetchPreview(wanted);
        accepted = true;
      } catch (error) {
        accepted = false;
        toast(error.message, "error");
        if (!this.#wanted && this.document !== this.#accepted) {
          this.document = this.#accepted;
          if (!this.preview) this.#wanted = {};
        }
      }
      this.dispatchEvent(new Event("change"));
    }
    document.body.classList.remove("busy");
    this.#asking = null;
    return accepted;
  }

  async #fetchPreview({ step, base = this.document, turn }) {
    const before = this.document;
    const response = await request("preview", { ...base, turn, have: this.#have, frame_s: this.#frameTime });
    const preview = await customElements.get("duo-fold").unpack(new Uint8Array(await response.arrayBuffer()));
    const document = { options: preview.options, files: base.files };
    if (step && JSON.stringify(document) !== JSON.stringify(this.#accepted)) this.#remember(step.gesture);
    if (this.document === before) this.document = document;
    this.#accepted = document;
    sessionStorage.setItem(this.#keptAs, JSON.stringify(document));
    Object.assign(this.#parts, ...preview.parts);
    this.#have = preview.keys;
    this.preview = preview;
    for (const notice of preview.notices) toast(notice, "warning");
    this.dispatchEvent(new Event("preview"));
  }

  /** A gesture is an object for one drag, or a name for changes that come in a burst. */
  #remember(gesture) {
    const now = performance.now();
    const goesOn = gesture && gesture === this.#lastStep.gesture;
    if (!goesOn || (typeof gesture === "string" && now - this.#lastStep.at > MERGE_MS)) {
      this.past = [...this.past.slice(1 - LONGEST_HISTORY), this.#accepted];
    }
    this.future = [];
    this.#lastStep = { gesture, at: now };
  }
}
