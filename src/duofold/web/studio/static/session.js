// The page's view of a document, which the server keeps. Changes go to it in order, and it answers with the result.

import { $ } from "./dom.js";
import { request } from "./server.js";
import { toast } from "./toasts.js";

const BURST_MS = 700;

/** @typedef {{ id: string, body: Values, quiet: boolean, answers: ((refusal: string) => void)[] }} Change */

/** A name for the changes of one drag, which are undone together. */
export const newGesture = () => crypto.randomUUID();

/**
 * Fires "change" when anything on show may have changed. Before that, it fires "preview" when the server has answered,
 * and "open" when the answer is about another document.
 */
export class Session extends EventTarget {
  /** @type {State} */ state = /** @type {any} */ (null); // until `open` has resolved
  selected = 0;

  #id = "";
  /** @type {string | null} */ #variant = null;
  /** @type {Change[]} The first is with the server. */ #queue = [];
  /** @type {Promise<void> | null} */ #sending = null;
  /** @type {Map<string, boolean>} Sections whose scope the user has chosen, for the selected shot. */ #scopes =
    new Map();
  #burst = { name: "", at: 0, gesture: "" };

  /** @param {Start} start */
  constructor(start) {
    super();
    this.start = start;
    this.controls = Object.fromEntries(start.controls.map((control) => [control.name, control]));
  }

  get shot() {
    return this.state.shots[this.selected];
  }

  /** Whether the document is a list of shots, and not a plain film. */
  get hasShots() {
    return !!this.state.table.shots?.length;
  }

  get busy() {
    return !!this.#sending;
  }

  /** Whether a change has yet to reach the server. */
  get unsaved() {
    return this.#queue.some(({ body }) => body.options || body.shots || body.variants || body.drop);
  }

  get bundle() {
    return this.state.bundle;
  }

  /** What an option comes to in the selected shot, or is about to. @param {string} name */
  value(name) {
    const sent = this.#queue.findLast(({ body }) => body.options?.[name] != null && body.selected === this.selected);
    return sent ? sent.body.options[name] : this.shot.values[name];
  }

  /** @type {(name: string, shot?: Shot) => Upload | undefined} */
  file = (name, shot = this.shot) => this.state.files[shot.files[name]];

  /** Whether a section's controls change the selected shot alone. @param {string} section */
  isLocal(section) {
    const own = Object.keys(this.state.table.shots?.[this.selected] ?? {});
    const usual =
      this.start.shotSections.includes(section) || own.some((name) => this.controls[name]?.section === section);
    return this.hasShots && (this.#scopes.get(section) ?? usual);
  }

  /** @type {(section: string, local: boolean) => void} */
  setScope = (section, local) => {
    this.#scopes.set(section, local);
    this.#announce("change");
  };

  /** @param {number} index */
  select(index) {
    if (index === this.selected) return;
    this.selected = index;
    this.#scopes.clear();
    this.#announce("change");
  }

  /** Calls `show` now and after every change. @param {() => unknown} show */
  watch(show) {
    this.addEventListener("change", show);
    show();
  }

  /** The gesture for changes of one `name` that come close together, as from a slider or a key. @param {string} name */
  burst(name) {
    const goesOn = name === this.#burst.name && performance.now() - this.#burst.at < BURST_MS;
    this.#burst = { name, at: performance.now(), gesture: goesOn ? this.#burst.gesture : newGesture() };
    return this.#burst.gesture;
  }

  /** The shot that a change of an option is for, or null for all. @param {string} name */
  shotFor(name) {
    const { section, shared } = this.controls[name];
    return !shared && this.isLocal(section) ? this.selected : null;
  }

  /**
   * Null takes an option away.
   * @param {Values} options
   * @param {{ gesture?: string, shot?: number, quiet?: boolean }} [how]
   */
  change(options, { quiet, ...how } = {}) {
    return this.send({ options, shot: this.shotFor(Object.keys(options)[0]), ...how }, quiet);
  }

  /** @param {string} id */
  open(id) {
    return this.#enqueue({ id, body: {}, quiet: false, answers: [] });
  }

  /** @param {string | null} variant */
  showVariant(variant) {
    this.#variant = variant;
    return this.send({});
  }

  /**
   * Sends what editor.py's `Request` takes. Resolves to the reason if it is refused, which is shown unless `quiet`.
   * @param {Values} body
   */
  send(body, quiet = false) {
    return this.#enqueue({
      id: "",
      body: { variant: this.#variant, selected: this.selected, ...body },
      quiet,
      answers: [],
    });
  }

  /** Resolves when the server has answered every change so far. */
  async settled() {
    await this.#sending;
  }

  /** A change that is still waiting is merged into the next of its gesture. @param {Change} change */
  #enqueue(change) {
    const waiting = this.#queue.length > 1 && this.#queue.at(-1);
    if (waiting && change.body.gesture && waiting.body.gesture === change.body.gesture) {
      this.#queue.pop();
      change.answers = waiting.answers;
      for (const [name, step] of Object.entries(waiting.body.turn ?? {})) change.body.turn[name] += step;
    }
    this.#queue.push(change);
    /** @type {Promise<string>} */
    const answered = new Promise((resolve) => change.answers.push(resolve));
    this.#sending ??= this.#sendAll();
    this.#announce("change");
    return answered;
  }

  async #sendAll() {
    document.body.classList.add("busy");
    while (this.#queue.length) {
      const { id, body, quiet, answers } = this.#queue[0];
      let refusal = "";
      try {
        const response = await request(`documents/${id || this.#id}`, {
          ...body,
          time: $("player").time,
          have: Object.keys(this.state?.bundle.parts ?? {}),
        });
        const player = /** @type {any} */ (customElements.get("duo-fold"));
        this.#accept(await player.unpack(new Uint8Array(await response.arrayBuffer())), body.variant);
      } catch (error) {
        refusal = /** @type {Error} */ (error).message;
        this.#variant = this.state?.variant ?? null;
        if (!quiet) toast(refusal, "error");
      }
      this.#queue.shift();
      this.#announce("change");
      for (const answer of answers) answer(refusal);
    }
    document.body.classList.remove("busy");
    this.#sending = null;
  }

  /** @type {(state: State, askedVariant: string | null) => void} */
  #accept = (state, askedVariant) => {
    const opened = state.id !== this.#id;
    for (const notice of state.notices) if (!this.state?.notices.includes(notice)) toast(notice, "warning");
    const { parts } = state.bundle;
    for (const key in parts) parts[key] ??= this.state.bundle.parts[key];
    this.state = state;
    this.#id = state.id;
    if (opened || askedVariant === this.#variant) this.#variant = state.variant;
    this.selected = opened ? 0 : Math.min(this.selected, state.shots.length - 1);
    this.#announce("preview");
    if (opened) this.#announce("open");
  };

  /** @param {string} type */
  #announce(type) {
    if (this.state) this.dispatchEvent(new Event(type));
  }
}
