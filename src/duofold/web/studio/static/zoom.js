// The Zoom tool. It shows the shot's picture face on, and a box drawn there is the rectangle that the camera ends on.

import { $, ARROWS, clamp, follow, placeAt } from "./dom.js";
import { chooseTool, seek, tool } from "./viewer.js";

const SMALLEST_SIDE = 16; // in the picture's pixels
const KEY_SHARE = 0.02; // of the picture, for each press

/** @param {Session} session */
export function buildZoom(session) {
  const [screen, image, box] = [$("zoom-screen"), $("zoom-picture"), $("zoom-box")];
  const choice = $("tools").querySelector("[value=zoom]");
  const picture = () => session.file(session.shot.zoomsOn.option);
  const size = () => picture()?.size ?? [1, 1];
  /** @type {number[] | null} x, y, width and height, until it is sent */
  let drawn = null;
  /** @returns {number[]} */
  const rectangle = () => drawn ?? session.value("zoom") ?? [0, 1, 2, 3].map((i) => size()[i % 2] / (i < 2 ? 4 : 2));

  function show() {
    const file = picture();
    choice.disabled = !file;
    choice.parentElement.title = file ? "" : "Add a picture to zoom in on";
    $("remove-zoom").hidden = !session.value("zoom") || tool() !== "zoom";
    $("zoomer").hidden = tool() !== "zoom";
    if (tool() !== "zoom") return;
    if (!file) return chooseTool("fold");
    const source = `/api/uploads/${file.id}/picture?time=${session.shot.zoomsOn.time}`;
    if (image.getAttribute("src") !== source) image.src = source;
    placeAt(image, file.shown);
    screen.style.setProperty("--shape", size()[0] / size()[1]);
    box.classList.toggle("unset", !drawn && !session.value("zoom"));
    placeAt(
      box,
      rectangle().map((length, i) => length / size()[i % 2]),
    );
  }

  /** Shows the rectangle between two corners, in whole pixels and within the picture. @param {number[][]} corners */
  function draw(...corners) {
    const [[x, width], [y, height]] = size().map((side, axis) => {
      const ends = corners.map((corner) => Math.round(clamp(corner[axis], 0, side)));
      const length = Math.min(Math.max(Math.abs(ends[0] - ends[1]), SMALLEST_SIDE), side);
      return [Math.min(...ends, side - length), length];
    });
    drawn = [x, y, width, height];
    show();
  }

  /** @type {(from: number[], by: number[]) => void} */
  const shift = ([x, y, ...sides], by) => {
    const corner = [x, y].map((at, axis) => clamp(at + by[axis], 0, size()[axis] - sides[axis]));
    draw(
      corner,
      corner.map((at, axis) => at + sides[axis]),
    );
  };

  /** @param {string} [gesture] */
  function send(gesture) {
    const zoom = rectangle().map(Math.round);
    drawn = null;
    return session.change({ zoom }, { gesture });
  }

  /** @param {string} refusal */
  function showResult(refusal) {
    if (refusal) return;
    chooseTool("fold");
    seek(session.shot.rest);
  }

  screen.onpointerdown = (/** @type {PointerEvent} */ down) => {
    const area = screen.getBoundingClientRect();
    /** @param {PointerEvent} event */
    const at = ({ clientX, clientY }) => [
      ((clientX - area.left) / area.width) * size()[0],
      ((clientY - area.top) / area.height) * size()[1],
    ];
    const [from, start, grabbed] = [rectangle(), at(down), /** @type {HTMLElement} */ (down.target)];
    const { corner } = grabbed.dataset;
    const anchor = corner ? [0, 1].map((axis) => from[axis] + from[axis + 2] * (1 - +corner[axis])) : start;
    /** @param {PointerEvent} event */
    const move = (event) =>
      grabbed === box
        ? shift(
            from,
            at(event).map((to, axis) => to - start[axis]),
          )
        : draw(anchor, at(event));
    follow(down, screen, move, (moved) => moved && send().then(showResult));
  };

  box.onkeydown = (/** @type {KeyboardEvent} */ event) => {
    const by = ARROWS[event.key]?.map((step, axis) => step * KEY_SHARE * size()[axis]);
    const [x, y, width, height] = rectangle();
    if (by && event.shiftKey) draw([x, y], [x + width + by[0], y + height + by[1]]);
    else if (by) shift(rectangle(), by);
    else if (event.key === "Enter") send().then(showResult);
    else if (event.key === "Escape") chooseTool("fold");
    else if (event.key === "Delete" || event.key === "Backspace") $("remove-zoom").click();
    else return;
    if (by) send(session.burst("zoom"));
    event.preventDefault();
  };

  $("remove-zoom").onclick = () => session.change({ zoom: null }).then(showResult);
  $("tools").addEventListener("change", () => {
    if (tool() === "zoom") $("player").pause();
    show();
  });
  $("player").addEventListener("play", () => tool() === "zoom" && chooseTool("fold"));
  session.watch(show);
}
