// `show(props, child)` renders the element with Vue, and resolves once the document has changed.

import { createApp, h, nextTick, shallowRef } from "vue";

const shown = shallowRef(null);
const app = createApp(
  () => shown.value && h("duo-fold", shown.value.props, [shown.value.child && h("p", shown.value.child)]),
);
app.config.errorHandler = app.config.warnHandler = (problem) => window.faults.push(String(problem));
app.mount("#app");

window.show = (props, child) => {
  shown.value = { props, child };
  return nextTick();
};
