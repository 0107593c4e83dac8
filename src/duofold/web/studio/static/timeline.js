// The fold over time: the curve that Python tabulated, its checkpoints to drag, and the playhead.

import { $, clamp, follow, h, icon, onText, round, toast } from "./dom.js";

const TICK_STEPS_S = [0.1, 0.25, 0.5, 1, 2, 5, 10, 30, 60, 120, 300];
const TICK_ROOM_PX = 56;
const LEAST_GAP_S = 0.02;
const MOST_HANDLES = 60; // a measured scene has one for each frame, and is shown as a curve alone
const SNAP_DEG = 4;
const percent = (share) => `${100 * share}%`;

export function buildTimeline(session) {
  const [player, track] = [$("player"), $("track")];
  let clock,
    span,
    selected = null;
  let dragging = false;

  // Checkpoints count from the start of the motion, before its speed and duration.
  const stretch = () => (clock.end - clock.start) / session.preview.keySpan;
  const filmTime = (time) => clock.start + time * stretch();
  const checkpoints = () =>
    session.value("checkpoints").length ? session.value("checkpoints") : session.preview.checkpoints;

  /** A decimal comma and a trailing unit are fine. */
  const numberField = (id, use) =>
    onText($(id), (text) => {
      const value = parseFloat(text.replace(",", "."));
      if (Number.isFinite(value)) use(value);
      showCurve();
    });
  const chosenPoint = () => checkpoints()[selected];
  const showFold = numberField("fold", (fold) => (player.fold = fold));
  const showPointTime = numberField("checkpoint-time", (at) => move(selected, at, chosenPoint().fold));
  const showPointFold = numberField("checkpoint-fold", (fold) => move(selected, filmTime(chosenPoint().time), fold));

  function save(list, gesture) {
    // A fixed duration would undo any move of the last checkpoint.
    const pace = session.value("duration") ? { duration: null, speed: 1 / stretch() } : {};
    return session.change({ checkpoints: list, pose: null, ...pace }, {}, gesture);
  }

  function move(index, at, fold, gesture) {
    const list = checkpoints();
    const [earliest, latest] = [
      (list[index - 1]?.time ?? -LEAST_GAP_S) + LEAST_GAP_S,
      (list[index + 1]?.time ?? Infinity) - LEAST_GAP_S,
    ];
    const time = earliest > latest ? list[index].time : clamp((at - clock.start) / stretch(), earliest, latest);
    save(list.with(index, { time: round(time, 3), fold: round(clamp(fold, 0, 180), 1) }), gesture);
  }

  function add(at, fold) {
    const time = round(Math.max((at - clock.start) / stretch(), 0), 3);
    const list = checkpoints();
    selected = list.findIndex((other) => Math.abs(other.time - time) < LEAST_GAP_S);
    if (selected >= 0) return showPoints();
    selected = list.filter((other) => other.time < time).length;
    save(list.toSpliced(selected, 0, { time, fold: Math.round(clamp(fold, 0, 180)) }));
  }

  function remove(index) {
    if (checkpoints().length <= 2) return toast("A fold needs two checkpoints at least", "warning");
    selected = null;
    save(checkpoints().toSpliced(index, 1));
  }

  function place({ clientX, clientY }) {
    const box = track.getBoundingClientRect();
    const fold = (180 * (clientY - box.top)) / box.height;
    return [
      round((span * (clientX - box.left)) / box.width, 2),
      [0, 90, 180].find((rest) => Math.abs(fold - rest) < SNAP_DEG) ?? Math.round(fold),
    ];
  }

  function handle(index) {
    const button = h("button");
    button.onfocus = () => ((selected = index), showPoints());
    button.onpointerdown = (down) => {
      down.stopPropagation();
      const gesture = {};
      document.activeElement.blur();
      [selected, dragging] = [index, true];
      showPoints();
      const drag = (event) => {
        gesture.moved ||= Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) > 3;
        if (gesture.moved) move(index, ...place(event), gesture);
      };
      follow(down, button, drag, () => {
        dragging = false;
        showCurve();
        if (player.paused) player.time = filmTime(checkpoints()[index].time);
      });
    };
    button.ondblclick = (event) => event.stopPropagation();
    button.onkeydown = (event) => {
      const step = { ArrowLeft: [-0.05, 0], ArrowRight: [0.05, 0], ArrowUp: [0, -5], ArrowDown: [0, 5] }[event.key];
      const { time, fold } = checkpoints()[index];
      if (step) move(index, filmTime(time) + step[0], fold + step[1], "nudge");
      else if (event.key === "Delete" || event.key === "Backspace") remove(index);
      else return;
      event.preventDefault();
    };
    return button;
  }

  function showPoints() {
    const list = session.value("pose") || checkpoints().length > MOST_HANDLES ? [] : checkpoints();
    const shelf = $("points");
    while (shelf.children.length > list.length) shelf.lastChild.remove();
    list.forEach(({ time, fold }, index) => {
      const button = shelf.children[index] ?? shelf.appendChild(handle(index));
      Object.assign(button.style, { left: percent(Math.min(filmTime(time) / span, 1)), top: percent(fold / 180) });
      button.setAttribute("aria-label", `Checkpoint: ${fold} degrees at ${round(filmTime(time), 2)} seconds`);
      button.setAttribute("aria-pressed", index === selected);
    });
    const chosen = list[selected];
    $("checkpoint").hidden = !chosen;
    $("add-checkpoint").disabled = !list.length;
    if (!chosen) return;
    showPointTime(round(filmTime(chosen.time), 2));
    showPointFold(chosen.fold);
  }

  function showCurve() {
    if (!clock) return;
    if (!dragging) span = clock.length; // the axis stays still under the pointer
    const { keys, values } = clock.fold;
    const points = keys.map((progress, row) => [clock.start + progress * (clock.end - clock.start), values[row]]);
    if (clock.returns) {
      points.push(...points.map(([time, fold]) => [clock.returns + clock.start - time, fold]).reverse());
    }
    const all = [[0, values[0]], ...points, [span, points.at(-1)[1]]].filter(([time]) => time <= span + 1e-6);
    const line = all.map(([time, fold]) => `${((1000 * time) / span).toFixed(2)} ${fold.toFixed(2)}`).join("L");
    $("curve").setAttribute("d", `M${line}`);
    $("area").setAttribute("d", `M0 180L${line}V180z`);

    const step = TICK_STEPS_S.find((one) => (one / span) * track.clientWidth >= TICK_ROOM_PX) ?? span;
    const ticks = Array.from({ length: Math.floor(span / step + 1e-6) + 1 }, (_, i) => round(i * step, 2));
    $("ticks").replaceChildren(
      ...ticks.map((time) => h("i", { "data-time": `${time} s`, style: { left: percent(time / span) } })),
    );
    showPoints();
    showPlayhead();
  }

  function showPlayhead() {
    if (!clock) return;
    const [playhead, time] = [$("playhead"), player.time.toFixed(2)];
    playhead.style.left = percent(Math.min(player.time / span, 1));
    playhead.setAttribute("aria-valuenow", time);
    playhead.setAttribute("aria-valuemax", clock.length);
    $("clock").replaceChildren(h("b", {}, time), ` / ${clock.length.toFixed(2)} s`);
    showFold(round(player.fold, player.paused ? 1 : 0));
  }

  function seek(time) {
    player.pause();
    player.time = time;
  }

  session.addEventListener("preview", () => {
    clock = session.preview.tables[session.preview.configuration.clock];
    player.toggleAttribute("loop", !!clock.returns);
    showCurve();
  });
  session.addEventListener("change", () => clock && showPoints());
  new ResizeObserver(showCurve).observe(track);
  player.addEventListener("timeupdate", showPlayhead);
  for (const type of ["play", "pause"]) {
    player.addEventListener(type, () => {
      $("play").replaceChildren(icon(player.paused ? "play" : "pause"));
      $("play").setAttribute("aria-label", player.paused ? "Play" : "Pause");
    });
  }

  $("play").onclick = () => (player.paused ? player.play() : player.pause());
  track.onpointerdown = (down) => {
    if (!clock) return;
    document.activeElement.blur(); // what was typed belongs to the checkpoint that is selected now
    selected = null;
    showPoints();
    seek(place(down)[0]);
    follow(down, track, (event) => seek(place(event)[0]));
  };
  track.ondblclick = (event) => $("add-checkpoint").disabled || add(...place(event));
  $("playhead").onkeydown = (event) => {
    const frames = { ArrowLeft: -1, ArrowRight: 1, Home: -1e6, End: 1e6 }[event.key];
    if (frames) seek(player.time + (frames * (event.shiftKey ? 10 : 1)) / session.value("fps"));
  };
  $("add-checkpoint").onclick = () => add(player.time, player.fold);
  $("remove-checkpoint").onclick = () => remove(selected);
}
