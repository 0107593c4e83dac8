// The export dialog, the equivalent command and the scene file.

import { $, guarded, h, round, sentence, toast } from "./dom.js";
import { field } from "./fields.js";
import { ask } from "./server.js";

const POLL_MS = 150;

const megabytes = (bytes) => (bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} KB` : `${(bytes / 1e6).toFixed(1)} MB`);

export async function saveScene(session, document) {
  await session.settled();
  const { name, text } = await ask("scene/save", document ?? session.document);
  const href = URL.createObjectURL(new Blob([text], { type: "application/toml" }));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
  return name;
}

export function buildExporter(session) {
  const [dialog, player, { formats }] = [$("exporter"), $("player"), session.start];
  let format = "mp4";
  let job = null;

  /** A still is the frame on show: by its angle where that says it all, else by its time. */
  function exportRequest() {
    const { configuration, recording } = session.preview;
    const byAngle = session.value("pose")
      ? Math.abs(player.fold - session.preview.checkpoints[0].fold) > 0.01
      : !recording && configuration.byProgress === undefined;
    const still = byAngle ? { fold: round(player.fold, 2) } : { time: Math.floor(player.time * 1000) / 1000 };
    const { files, options } = session.document;
    const budget = format === "gif" ? options.max_size : undefined; // the document keeps it for the next GIF
    return { files, options: { ...options, max_size: budget, ...(formats[format].still && still) }, format };
  }

  function say(text, failed = false) {
    $("export-status").textContent = text;
    $("export-status").classList.toggle("failed", failed);
  }

  const cards = Object.entries(formats).map(([name, { label }]) => {
    const input = h("input", { type: "radio", name: "format", value: name, onchange: () => ((format = name), show()) });
    return $("formats").appendChild(h("label", {}, input, h("b", {}, label), h("small")));
  });
  const fields = session.start.options
    .filter(({ name, group }) => group === "Output" && name !== "size")
    .map((option) => [option.name, $("output-fields").appendChild(field(session, option))]);

  const show = guarded(async () => {
    if (!session.preview) return;
    const clear = !session.file("background") && session.value("background") === "transparent";
    if (clear && !formats[format].alpha) format = formats[format].still ? "png" : "mov";
    if (!dialog.open || job) return;
    for (const {
      children: [input, , note],
    } of cards) {
      input.disabled = clear && !formats[input.value].alpha;
      input.checked = input.value === format;
      note.textContent = input.disabled ? "Has no transparency" : formats[input.value].use;
    }
    const timeless = formats[format].still || format === "html";
    for (const [name, element] of fields) element.hidden = { fps: timeless, max_size: format !== "gif" }[name] ?? false;
    const rate = $("output-fields").querySelector("[name=fps]");
    rate.placeholder = "Auto"; // a GIF chooses its own rate unless one is given
    if (!session.document.options.fps && !rate.matches(":focus"))
      rate.value = format === "gif" ? "" : session.value("fps");
    $("start-export").textContent = `Export ${formats[format].label.replace("Web page", "web page")}`;
    $("download").hidden = true;
    const length = formats[format].still ? `${round(player.fold, 1)}° fold` : `${player.duration.toFixed(1)} s`;
    say(`${session.value("size").join(" × ")}  ·  ${length}`);
    await session.settled();
    const { command } = await ask("command", exportRequest());
    $("command").replaceChildren(...command.split(/(?<= )/).map((word) => h("span", {}, word))); // no break in a flag
  });

  function showRunning(running) {
    $("export-settings").disabled = $("start-export").hidden = running;
    $("cancel-export").hidden = $("progress").hidden = !running;
    $("progress").value = 0;
    $("export").textContent = "Export";
    if (dialog.open) $(running ? "cancel-export" : "start-export").focus();
  }

  async function run() {
    await session.settled();
    job = await ask("exports", exportRequest());
    $("download").hidden = true;
    showRunning(true);
    while (job.state === "running") {
      const share = job.total ? job.done / job.total : 0;
      $("progress").value = share;
      $("export").textContent = `Exporting ${Math.floor(100 * share)}%`;
      say(share === 1 ? "Finishing…" : share ? `Frame ${job.done} of ${job.total}` : "Preparing…");
      await new Promise((resume) => setTimeout(resume, POLL_MS));
      job = await ask(`exports/${job.id}`);
    }
    if (job.state === "failed") throw new Error(job.error);
    if (job.state === "cancelled") return say("Cancelled");
    Object.assign($("download"), { href: `/api/exports/${job.id}/file`, download: job.name, hidden: false }).click();
    say([`${job.name}  ·  ${megabytes(job.size)}`, ...job.notices.map(sentence)].join(". "));
    if (!dialog.open) toast(`Exported ${job.name}`);
  }

  $("start-export").onclick = async () => {
    if (job) return;
    job = {};
    try {
      await run();
    } catch (error) {
      say(sentence(error.message), true);
      if (!dialog.open) toast(error.message, "error");
    }
    job = null;
    showRunning(false);
  };
  $("cancel-export").onclick = guarded(() => ask(`exports/${job.id}`, undefined, "DELETE"));
  $("export").onclick = () => {
    player.pause();
    dialog.showModal();
    show();
  };
  $("close-exporter").onclick = () => dialog.close();
  session.addEventListener("change", show);

  $("copy-command").onclick = $("copy-export-command").onclick = guarded(async () => {
    await session.settled();
    const { command, scene } = await ask("command", exportRequest());
    await navigator.clipboard.writeText(command);
    if (scene) await saveScene(session, exportRequest());
    toast(scene ? `Copied the command, and saved ${scene}, which it needs` : "Copied the command");
  });
}
