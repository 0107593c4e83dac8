// `show(props, child)` renders the element with React, and returns once the document has changed.

import { createElement, StrictMode } from "react";
import { flushSync } from "react-dom";
import { createRoot } from "react-dom/client";

const root = createRoot(document.getElementById("app"));

window.show = (props, child) => {
  const player = createElement("duo-fold", props, child && createElement("p", null, child));
  flushSync(() => root.render(createElement(StrictMode, null, player)));
};
