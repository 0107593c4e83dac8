// The preview: the player in the canvas's shape, and the drag that orbits it.

import { $, follow } from "./dom.js";

const DEGREES_ACROSS = 200; // of orbit, for a drag across the canvas's longer side
const ZOOM_PER_PIXEL = 0.0012;
const FIRST_FOLD = 50;
const FRAME_AFTER_MS = 180;
const HINTS = {
  fold: "Drag to fold. Hold Shift to orbit.",
  timed: "Drag to move through the shot. Hold Shift to orbit.",
  orbit: "Drag to orbit. Scroll to move closer.",
};

export function buildViewer(session) {
  const [player, frame] = [$("player"), $("frame")];
  const tool = () => $("tools").querySelector(":checked").value;

  function showCaption() {
    frame.classList.toggle("orbiting", tool() === "orbit");
    const dragging = tool() === "fold" && session.preview?.configuration.byProgress !== undefined ? "timed" : tool();
    const hint = session.preview?.recording
      ? "A recording previews one frame at a time, when paused."
      : HINTS[dragging];
    const text = `${session.value("size").join(" × ")}  ·  ${hint}`;
    $("caption").textContent = player.hasAttribute("fallback")
      ? "The preview needs WebGL2. Exports work without it."
      : text;
  }
  $("tools").onchange = showCaption;
  new MutationObserver(showCaption).observe(player, { attributeFilter: ["fallback"] });

  session.addEventListener("preview", () => {
    const [width, height] = session.preview.options.size ?? session.options.get("size").default;
    frame.style.setProperty("--aspect", width / height);
    const first = !player.bundle;
    player.bundle = session.bundle;
    // A pose has an angle of its own, which an angle that was set earlier would override.
    if (session.preview.configuration.byProgress !== undefined) player.time = player.time;
    else if (first) player.fold = FIRST_FOLD;
  });
  session.addEventListener("change", () => {
    $("reset-view").hidden = !session.value("eye");
    showCaption();
  });
  $("reset-view").onclick = () => session.change({ eye: null, target: null });

  let waiting;
  for (const type of ["timeupdate", "pause"]) {
    player.addEventListener(type, () => {
      clearTimeout(waiting);
      if (!session.preview.recording) return;
      waiting = setTimeout(() => player.paused && session.showFrame(player.time), FRAME_AFTER_MS);
    });
  }

  frame.oncontextmenu = (event) => event.preventDefault();
  frame.addEventListener(
    "pointerdown",
    (down) => {
      if (tool() !== "orbit" && !down.shiftKey && down.button !== 2) return;
      down.stopPropagation();
      const [document, time, gesture] = [session.document, player.time, {}];
      const rate = DEGREES_ACROSS / Math.max(frame.clientWidth, frame.clientHeight);
      follow(down, frame, ({ clientX, clientY }) => {
        const turn = { time, azimuth: (down.clientX - clientX) * rate, elevation: (clientY - down.clientY) * rate };
        session.turn(document, turn, gesture);
      });
    },
    { capture: true },
  );

  let wheel = {};
  frame.addEventListener(
    "wheel",
    (event) => {
      if (tool() !== "orbit") return;
      event.preventDefault();
      if (!(event.timeStamp - wheel.at < 400)) wheel = { document: session.document, time: player.time, zoom: 1 };
      wheel.at = event.timeStamp;
      wheel.zoom = Math.min(Math.max(wheel.zoom * Math.exp(event.deltaY * ZOOM_PER_PIXEL), 0.05), 20);
      session.turn(wheel.document, { time: wheel.time, zoom: wheel.zoom }, wheel);
    },
    { passive: false },
  );
}
