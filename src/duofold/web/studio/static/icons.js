// Line icons on a grid of 16.

const ICONS = {
  alert: "M8 14.25a6.25 6.25 0 1 0 0-12.5 6.25 6.25 0 0 0 0 12.5zM8 5v3.5M8 11v.01",
  bin: "M3 4.5h10M6.25 4.25V2.75h3.5v1.5M4.25 4.75l.5 7.6a1 1 0 0 0 1 .9h4.5a1 1 0 0 0 1-.9l.5-7.6",
  chevron: "m6.5 4.5 3.5 3.5-3.5 3.5",
  close: "m4 4 8 8M12 4l-8 8",
  copy: "M7 5.5h5A1.5 1.5 0 0 1 13.5 7v5a1.5 1.5 0 0 1-1.5 1.5H7A1.5 1.5 0 0 1 5.5 12V7A1.5 1.5 0 0 1 7 5.5zM2.5 10V4A1.5 1.5 0 0 1 4 2.5h6",
  diamond: "M8 2.75 13.25 8 8 13.25 2.75 8z",
  earlier: "M8.5 8h-6M5 5.5 2.5 8 5 10.5M11 4h2.5v8H11z",
  film: "M3.5 3h9A1.5 1.5 0 0 1 14 4.5v7a1.5 1.5 0 0 1-1.5 1.5h-9A1.5 1.5 0 0 1 2 11.5v-7A1.5 1.5 0 0 1 3.5 3zM5 3v10M11 3v10M2 8h3M11 8h3",
  fold: "M8 4h4.75a1.5 1.5 0 0 1 1.5 1.5v5a1.5 1.5 0 0 1-1.5 1.5H8l-4.3 1.9a1 1 0 0 1-1.45-.9V3a1 1 0 0 1 1.45-.9zv8",
  folder:
    "M2 4.5A1.5 1.5 0 0 1 3.5 3H6l1.5 1.75h5a1.5 1.5 0 0 1 1.5 1.5v5.25a1.5 1.5 0 0 1-1.5 1.5h-9A1.5 1.5 0 0 1 2 11.5z",
  later: "M7.5 8h6M11 5.5 13.5 8 11 10.5M2.5 4H5v8H2.5z",
  orbit:
    "M8 11.75a3.75 3.75 0 1 0 0-7.5 3.75 3.75 0 0 0 0 7.5zM4.2 7.6C2.1 8.9 1 10.3 1.4 11.1c.5 1.1 3.9.6 7.5-1.1s6.2-4 5.7-5.1c-.3-.7-1.9-.7-4 0",
  pause: "M4.75 3.75h1.5v8.5h-1.5zM9.75 3.75h1.5v8.5h-1.5z",
  picture:
    "M3.75 2.75h8.5A1.75 1.75 0 0 1 14 4.5v7a1.75 1.75 0 0 1-1.75 1.75h-8.5A1.75 1.75 0 0 1 2 11.5v-7a1.75 1.75 0 0 1 1.75-1.75zM2.25 11.25 5.75 7.75l5.25 5.25M9.25 10.75l1.75-1.5 2.75 2.5M10.25 5.5a.5.5 0 1 0 0 1 .5.5 0 0 0 0-1z",
  play: "M5.5 3.75v8.5L12.25 8z",
  plus: "M8 3.5v9M3.5 8h9",
  redo: "m10.5 3 3 3-3 3M13.25 6H6a3.5 3.5 0 0 0 0 7h3",
  save: "M8 2.5v7.25M5 7l3 3 3-3M2.75 11v1a1.5 1.5 0 0 0 1.5 1.5h7.5a1.5 1.5 0 0 0 1.5-1.5v-1",
  silence: "M2.5 6.25h2L7.75 3.5v9L4.5 9.75h-2zM10.5 6.5l3 3M13.5 6.5l-3 3",
  sound: "M2.5 6.25h2L7.75 3.5v9L4.5 9.75h-2zM10.25 6a2.75 2.75 0 0 1 0 4M12 4a5.5 5.5 0 0 1 0 8",
  terminal: "m3 4.5 3.5 3.5L3 11.5M8.5 12H13",
  text: "M3.5 5V3.5h9V5M8 3.5v9M6.25 12.5h3.5",
  tick: "m3.5 8.5 3 3 6-7",
  undo: "m5.5 3-3 3 3 3M2.75 6H10a3.5 3.5 0 0 1 0 7H7",
  zoom: "M2.5 5.5V4A1.5 1.5 0 0 1 4 2.5h1.5M10.5 2.5H12A1.5 1.5 0 0 1 13.5 4v1.5M13.5 10.5V12a1.5 1.5 0 0 1-1.5 1.5h-1.5M5.5 13.5H4A1.5 1.5 0 0 1 2.5 12v-1.5M8 6v4M6 8h4",
};

/** @param {string} path */
export function outline(path) {
  const [svg, line] = ["svg", "path"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  for (const [name, value] of Object.entries({ viewBox: "0 0 16 16", class: "glyph", "aria-hidden": "true" })) {
    svg.setAttribute(name, value);
  }
  line.setAttribute("d", path);
  svg.append(line);
  return svg;
}

/** @param {keyof typeof ICONS} name */
export const icon = (name) => outline(ICONS[name]);
