// Keeps the page up with the server: the exports, and what another tab has done to the document.

import { $ } from "./dom.js";
import { ask } from "./server.js";
import { sentence } from "./toasts.js";

const POLL_MS = { exporting: 200, idle: 1500 };

/** Fires "change" with each answer. */
export class Status extends EventTarget {
  /** @type {Export[]} */ exports = [];

  #session;
  #timer = 0;
  #turn = 0;

  /** @param {Session} session */
  constructor(session) {
    super();
    this.#session = session;
    document.addEventListener("visibilitychange", () => this.refresh());
    this.refresh();
  }

  get running() {
    return this.exports.find(({ state }) => state === "running");
  }

  async refresh() {
    const [session, turn] = [this.#session, ++this.#turn];
    const { id } = session.state;
    clearTimeout(this.#timer);
    try {
      const { revision, exports } = await ask(`documents/${id}`);
      if (turn !== this.#turn) return;
      if (!session.busy && id === session.state.id && revision > session.state.revision) session.send({});
      this.exports = exports;
      $("connection").textContent = "";
      this.dispatchEvent(new Event("change"));
    } catch (error) {
      if (id === session.state.id) $("connection").textContent = sentence(/** @type {Error} */ (error).message);
    }
    if (turn !== this.#turn || (document.hidden && !this.running)) return;
    this.#timer = setTimeout(() => this.refresh(), this.running ? POLL_MS.exporting : POLL_MS.idle);
  }
}
