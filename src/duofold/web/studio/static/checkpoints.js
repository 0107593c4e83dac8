// The selected shot's checkpoints on the graph. The selected one's fields follow it in the tab order.

import { $, ARROWS, clamp, follow, h, keepChildren, percent, round } from "./dom.js";
import { newGesture } from "./session.js";
import { toast } from "./toasts.js";
import { numberField } from "./transport.js";
import { seek } from "./viewer.js";

const LEAST_GAP_S = 0.02;
const MOST_HANDLES = 60; // a measured scene has one for each frame, and is shown as a curve alone
const SNAP_DEG = 4;
const KEY_STEP = { time: 0.05, fold: 5 };

/** @type {(session: Session, graph: import("./graph.js").Graph) => void} */
export const buildCheckpoints = (session, graph) => {
  const [player, editor] = [$("player"), $("checkpoint")];
  let selected = -1;

  // Checkpoints count from the start of their shot's motion, before its speed and duration.
  const motion = () => session.shot.motion;
  const stretch = () => (motion().end - motion().start) / motion().span;
  const filmTime = (/** @type {number} */ time) => motion().start + time * stretch();
  const ownTime = (/** @type {number} */ time) => (time - motion().start) / stretch();
  /** @returns {Checkpoint[]} */
  const list = () => (session.value("checkpoints").length ? session.value("checkpoints") : motion().checkpoints);
  /** In film time, between its neighbours. @param {number} index */
  const limits = (index) =>
    [(list()[index - 1]?.time ?? -LEAST_GAP_S) + LEAST_GAP_S, (list()[index + 1]?.time ?? Infinity) - LEAST_GAP_S].map(
      filmTime,
    );
  const handleAt = (/** @type {number} */ index) => $("points").children[index]?.firstChild;

  /** @type {(checkpoints: Checkpoint[], gesture?: string) => Promise<string>} */
  const save = (checkpoints, gesture) => {
    // A fixed duration would undo any move of the last checkpoint, and only a preset is quickened to fit its shot.
    const speed = round(1 / stretch(), 4);
    const pace =
      session.value("duration") || speed !== round(session.value("speed"), 4) ? { duration: null, speed } : {};
    return session.change({ checkpoints, pose: null, fold: null, ...pace }, { gesture });
  };

  /** @type {(index: number, to: { time?: number, fold?: number }, gesture?: string) => unknown} */
  const move = (index, { time = filmTime(list()[index].time), fold = list()[index].fold }, gesture) => {
    const [earliest, latest] = limits(index);
    const own = earliest > latest ? list()[index].time : ownTime(clamp(time, earliest, latest));
    return save(list().with(index, { time: round(own, 3), fold: round(clamp(fold, 0, 180), 1) }), gesture);
  };

  /** A loop's way back mirrors its way out, so a checkpoint there is one on the way out. @param {Checkpoint} at */
  async function add({ time: at, fold }) {
    const { mirror } = motion();
    const time = round(Math.max(ownTime(mirror ? Math.min(at, mirror - at) : at), 0), 3);
    const near = list().findIndex((other) => Math.abs(other.time - time) < LEAST_GAP_S);
    const index = near >= 0 ? near : list().filter((other) => other.time < time).length;
    if (near >= 0) toast("There is a checkpoint here already; move the playhead to add another", "warning");
    else if (await save(list().toSpliced(index, 0, { time, fold: Math.round(clamp(fold, 0, 180)) }))) return;
    handleAt(index)?.focus();
  }

  /** @param {number} index */
  function remove(index) {
    if (list().length <= 2) return toast("A fold needs two checkpoints at least", "warning");
    handleAt(Math.max(index - 1, 0)).focus();
    save(list().toSpliced(index, 1));
  }

  /** @param {MouseEvent} event */
  function snapped(event) {
    const { time, fold } = graph.under(event);
    return {
      time: round(time, 2),
      fold: [0, 90, 180].find((rest) => Math.abs(fold - rest) < SNAP_DEG) ?? Math.round(fold),
    };
  }

  /** @param {number} index */
  function select(index) {
    selected = index;
    show();
  }

  /** @param {number} index */
  function handle(index) {
    const button = h("button", { tabIndex: 0, onfocus: () => select(index) }); // without tabindex, Safari's Tab skips it
    button.onpointerdown = (/** @type {PointerEvent} */ down) => {
      const gesture = newGesture();
      button.focus(); // as Safari does not on a click
      graph.hold(true);
      follow(
        down,
        button,
        (event) => move(index, snapped(event), gesture),
        async () => {
          await session.settled();
          graph.hold(false);
          const { start, length } = session.shot;
          if (player.paused && list()[index]) seek(Math.min(filmTime(list()[index].time), start + length - 1e-3));
        },
      );
    };
    button.onkeydown = (/** @type {KeyboardEvent} */ event) => {
      const [step, { time, fold }] = [ARROWS[event.key], list()[index]];
      if (step) {
        const to = { time: filmTime(time) + step[0] * KEY_STEP.time, fold: fold + step[1] * KEY_STEP.fold };
        move(index, to, session.burst("checkpoint"));
      } else if (event.key === "Delete" || event.key === "Backspace") remove(index);
      else if (event.key === "Escape") $("playhead").focus();
      else return;
      event.preventDefault();
    };
    return h("div", {}, button);
  }

  const fields = [
    numberField($("checkpoint-time"), {
      label: "This checkpoint's time",
      unit: " s",
      limits: () => limits(selected),
      value: () => round(filmTime(list()[selected].time), 2),
      use: (time) => move(selected, { time }),
    }),
    numberField($("checkpoint-fold"), {
      label: "This checkpoint's fold",
      unit: "°",
      limits: () => [0, 180],
      value: () => list()[selected].fold,
      use: (fold) => move(selected, { fold }),
    }),
  ];

  function show() {
    const editable = !session.value("pose") && list().length && list().length <= MOST_HANDLES;
    const points = editable ? list() : [];
    keepChildren($("points"), points.length, handle).forEach((place, index) => {
      const [{ time, fold }, button] = [points[index], place.firstChild];
      Object.assign(button.style, {
        left: graph.offset(Math.min(filmTime(time), graph.span)),
        top: percent(fold / 180),
      });
      button.ariaLabel = `Checkpoint: ${fold} degrees at ${round(filmTime(time), 2)} seconds`;
      button.ariaPressed = index === selected;
      if (index !== selected) return;
      if (editor.parentElement !== place) place.append(editor);
      for (const showField of fields) showField();
    });
    editor.hidden = !points[selected];
    $("add-checkpoint").disabled = !editable;
  }

  for (const type of ["pointerdown", "mousedown", "dblclick"])
    $("points").addEventListener(type, (/** @type {Event} */ event) => event.stopPropagation());
  for (const type of ["focusin", "pointerdown"])
    addEventListener(type, ({ target }) => selected < 0 || $("points").contains(target) || setTimeout(deselect));
  function deselect() {
    if (!$("points").contains(document.activeElement)) select(-1);
  }
  $("track").ondblclick = (/** @type {MouseEvent} */ event) => $("add-checkpoint").disabled || add(snapped(event));
  $("add-checkpoint").onclick = () => add({ time: player.time, fold: player.fold });
  $("remove-checkpoint").onclick = () => remove(selected);
  graph.addEventListener("change", show);
  session.watch(show);
};
