// The strip of shots, on the graph's axis. Drag a shot to reorder it, its end to time it, and its start to trim it.

import { $, ARROWS, clamp, follow, h, keepChildren, lastPart, round } from "./dom.js";
import { thumbnailOf } from "./server.js";
import { newGesture } from "./session.js";
import { goToShot } from "./viewer.js";

const STEP_S = 0.1; // what a drag or a key rounds to, and the shortest that they leave a shot

/**
 * Sends what edits.py's `ShotEdit` takes, and selects the shot that results.
 * @type {(session: Session, action: "add" | "duplicate" | "move" | "remove", to?: number) => Promise<void>}
 */
export const editShots = async (session, action, to = 0) => {
  const index = session.selected;
  if (await session.send({ shots: { action, index, to } })) return;
  const result = { add: index + 1, duplicate: index + 1, move: to, remove: Math.max(index - 1, 0) }[action];
  const hadFocus = $("strip").contains(document.activeElement) || document.activeElement === document.body;
  goToShot(session, result);
  if (hadFocus) $("strip").children[result].focus();
};

/** @type {(session: Session, graph: import("./graph.js").Graph) => void} */
export const buildStrip = (session, graph) => {
  const shots = () => session.state.shots;
  const stepped = (/** @type {number} */ seconds) => round(Math.round(seconds / STEP_S) * STEP_S, 1);
  /** The recording that a shot plays. @param {Shot} shot */
  const recordingOf = (shot) => session.file("picture", shot)?.seconds ?? 0;

  /** @type {(shot: Shot, by: number) => Values} */
  const lengthened = ({ length }, by) => ({ length: Math.max(stepped(length + by), STEP_S) });

  /** The recording starts later, and the shot ends on the same frame of it. @type {typeof lengthened} */
  const trimmed = (shot, by) => {
    const [from, to] = shot.values.trim ?? [0, Math.floor(recordingOf(shot) * 100) / 100];
    const start = clamp(stepped(from + by), 0, round(to - STEP_S, 2));
    return { trim: [start, to], ...(shot.values.length && lengthened(shot, from - start)) };
  };

  /** @type {(down: PointerEvent, card: HTMLElement, changed: typeof lengthened) => void} */
  const dragEdge = (down, card, changed) => {
    const [shot, index, gesture] = [session.shot, session.selected, newGesture()];
    const by = (/** @type {PointerEvent} */ event) => graph.under(event).time - graph.under(down).time;
    graph.hold(true);
    follow(
      down,
      card,
      (event) => session.change(changed(shot, by(event)), { gesture, shot: index }),
      async () => {
        await session.settled();
        graph.hold(false);
      },
    );
  };

  /** The other shots make way, and the order is sent when the drag ends. @type {(down: PointerEvent, card: HTMLElement) => void} */
  const dragShot = (down, card) => {
    const [index, cards, width] = [session.selected, [...$("strip").children], card.offsetWidth];
    let to = index;
    /** @param {PointerEvent} event */
    const move = (event) => {
      const { time } = graph.under(event);
      to = shots().filter((other, i) => i !== index && other.start + other.length / 2 < time).length;
      card.classList.add("lifted");
      cards.forEach((other, i) => {
        const way = i > index && i <= to ? -width : i < index && i >= to ? width : 0;
        other.style.translate = `${i === index ? event.clientX - down.clientX : way}px`;
      });
    };
    follow(down, card, move, async () => {
      if (to !== index) await editShots(session, "move", to);
      card.classList.remove("lifted");
      for (const other of cards) other.style.translate = "";
    });
  };

  /** @type {(event: KeyboardEvent, index: number) => void} */
  const press = (event, index) => {
    const step = ARROWS[event.key]?.[0];
    const next = clamp(index + (step ?? 0), 0, shots().length - 1);
    if (step && event.altKey) editShots(session, "move", next);
    else if (step && event.shiftKey) {
      const shot = { ...session.shot, length: session.value("length") ?? session.shot.length };
      session.change(lengthened(shot, step * STEP_S), { gesture: session.burst("length"), shot: index });
    } else if (step) $("strip").children[next].focus();
    else if (event.key === "Delete" || event.key === "Backspace") editShots(session, "remove");
    else return;
    event.preventDefault();
  };

  /** @param {number} index */
  function makeCard(index) {
    const [trim, time] = [
      h("i.edge.start", { title: "Trim the recording" }),
      h("i.edge.finish", { title: "Set the length" }),
    ];
    const card = h(
      "div.shot",
      { role: "option" },
      h("span.thumbnail"),
      h("b", { dir: "auto" }),
      h("small"),
      trim,
      time,
    );
    card.onfocus = () => index === session.selected || goToShot(session, index);
    card.onkeydown = (/** @type {KeyboardEvent} */ event) => press(event, index);
    card.onpointerdown = (/** @type {PointerEvent} */ down) => {
      card.focus({ preventScroll: true });
      goToShot(session, index);
      if (down.target === time || down.target === trim)
        dragEdge(down, card, down.target === time ? lengthened : trimmed);
      else dragShot(down, card);
    };
    return card;
  }

  function show() {
    $("timeline").classList.toggle("has-shots", session.hasShots);
    keepChildren($("strip"), session.hasShots ? shots().length : 0, makeCard).forEach((card, index) => {
      const [shot, [thumbnail, name, length, trim]] = [shots()[index], card.children];
      const { title, zoom, pose, place } = shot.values;
      const picture = place === "none" ? undefined : session.file(shot.zoomsOn.option, shot);
      name.textContent = title || (zoom && "Zoom") || lastPart(picture?.name ?? "") || pose || `Shot ${index + 1}`;
      length.textContent = `${round(shot.length, 1)} s`;
      trim.hidden = !recordingOf(shot);
      thumbnail.hidden = !picture;
      if (picture?.size) Object.assign(thumbnail.style, cropped(picture.id, picture.size, zoom));
      Object.assign(card.style, { left: graph.offset(shot.start), width: graph.offset(shot.length) });
      card.ariaLabel = `Shot ${index + 1}: ${name.textContent}, ${length.textContent}`;
      card.ariaSelected = index === session.selected;
      card.tabIndex = index === session.selected ? 0 : -1;
    });
  }

  $("add-shot").onclick = () => editShots(session, "add");
  graph.addEventListener("change", show);
  session.watch(show);
};

/** A background that shows a picture, or the part about its `zoom`. @type {(id: string, size: number[], zoom?: number[]) => object} */
const cropped = (id, size, zoom) => {
  const style = { backgroundImage: `url(${thumbnailOf(id)})`, backgroundSize: "", backgroundPosition: "" };
  if (!zoom) return style;
  const place = [0, 1].map((axis) => `${(100 * zoom[axis]) / Math.max(size[axis] - zoom[axis + 2], 1)}%`);
  return { ...style, backgroundSize: `${(100 * size[0]) / zoom[2]}%`, backgroundPosition: place.join(" ") };
};
