// The Export dialog: the format, its settings, and the equivalent command.

import { $, h, isTyping, round } from "./dom.js";
import { followExports, say } from "./exports.js";
import { controlFor } from "./panels.js";
import { buildSaving, commandFor } from "./saving.js";
import { sentence } from "./toasts.js";

/** @type {(session: Session, status: import("./status.js").Status) => void} */
export const buildExporter = (session, status) => {
  const [dialog, player, { formats }] = [$("exporter"), $("player"), session.start];
  const startExport = followExports(session, status);
  let format = "mp4";
  let described = 0;

  /** By its angle where that says it all, or where the user has set one that the film does not have at that time. */
  function frameOnShow() {
    const { time, fold } = player;
    const plays = session.file("picture")?.seconds || session.file("cover")?.seconds;
    player.time = time;
    const setByHand = Math.abs(player.fold - fold) > 0.01;
    if (setByHand) player.fold = fold;
    const byAngle = !session.hasShots && (setByHand || (session.state.followsFold && !plays));
    return byAngle ? { fold: round(fold, 2) } : { time: Math.floor(time * 1e4) / 1e4 };
  }

  const request = () => ({
    format,
    still: frameOnShow(),
    variant: session.state.variant,
    all_variants: !$("all-variants-field").hidden && $("all-variants").checked,
  });

  const cards = Object.entries(formats).map(([name, { label }]) => {
    const onchange = () => {
      format = name;
      show();
    };
    const input = h("input", { type: "radio", name: "format", value: name, onchange });
    return $("formats").appendChild(h("label", {}, input, h("b", {}, label), h("small")));
  });
  const fields = session.start.controls
    .filter(({ section }) => section === "Output")
    .map((control) => $("output-fields").appendChild(controlFor(session, control)));

  /** Why a setting on show was refused. Nothing is exported until it is put right. */
  const refusal = () => (dialog.open && dialog.querySelector(".field:not([hidden]) :invalid")?.validationMessage) || "";

  function showSettings() {
    const clear = session.state.shots.some(({ values }) => values.background === "transparent");
    if (clear && !formats[format].alpha) format = formats[format].still ? "png" : "mov";
    if (formats[format].each_shot && !session.hasShots) format = "png";
    for (const [input, , note] of cards.map((card) => card.children)) {
      input.disabled = clear && !formats[input.value].alpha;
      input.checked = input.value === format;
      input.parentElement.hidden = formats[input.value].each_shot && !session.hasShots;
      note.textContent = input.disabled ? "Has no transparency" : formats[input.value].use;
    }
    for (const element of fields) element.hidden = formats[format].ignores.includes(element.dataset.control);
    const rate = dialog.querySelector("[name=fps]");
    rate.placeholder = "Auto"; // a GIF chooses its own rate unless one is given
    if (!session.state.table.fps && !isTyping(rate) && rate.validity.valid)
      rate.value = format === "gif" ? "" : session.value("fps");
    const { variants } = session.state;
    $("all-variants-field").hidden = variants.length < 2;
    $("all-variants-field").firstChild.textContent = `All ${variants.length} variants, zipped`;
    $("start-export").textContent =
      `Export ${formats[format].label.replace(/^[A-Z](?=[a-z]+ )/, (letter) => letter.toLowerCase())}`;
  }

  async function show() {
    showSettings();
    if (!dialog.open || status.running) return;
    const turn = ++described;
    const { length, variant, shots } = session.state;
    const moment = session.hasShots ? `at ${player.time.toFixed(2)} s` : `${round(player.fold, 1)}° fold`;
    const extent = formats[format].each_shot
      ? `${shots.length} stills`
      : formats[format].still
        ? moment
        : `${length.toFixed(1)} s`;
    const what = request().all_variants ? [] : [variant, session.shot.values.size.join(" × ")];
    say(sentence(refusal()) || [...what, extent].filter(Boolean).join("  ·  "), !!refusal());
    const { command } = await commandFor(session, request).catch((error) => ({ command: sentence(error.message) }));
    if (turn !== described) return;
    $("command").replaceChildren(...command.split(/(?<= )/).map((word) => h("span", {}, word))); // no break in a flag
  }

  $("export").onclick = () => {
    player.pause();
    dialog.showModal();
    show();
  };
  $("start-export").onclick = () =>
    startExport(() => {
      if (refusal()) throw new Error(refusal());
      return request();
    });
  $("close-exporter").onclick = () => dialog.close();
  $("all-variants").onchange = show;
  dialog.addEventListener("judged", show);
  session.addEventListener("preview", show);
  session.watch(showSettings);
  buildSaving(session, request, refusal);
};
