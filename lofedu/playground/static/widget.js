// In a notebook, the messages travel through anywidget's model.

const KERNEL_IS_SILENT =
  "Waiting for Python: the kernel is busy or has stopped. If it has stopped, run this cell again.";

export default {
  // The model keeps up with every answer, for a view that opens later.
  initialize({ model }) {
    model.on("msg:custom", ({ answered, ...parts }) => Object.assign(model.get("_parts"), parts));
  },

  render({ model, el }) {
    const send = (request) => model.send(request);
    const app = mount(el, model.get("_parts"), send, KERNEL_IS_SILENT);
    model.on("msg:custom", (message) => app.receive(message));
    model.on("change:_parts", () => app.receive(model.get("_parts")));
    const hideStill = document.createElement("style");
    hideStill.textContent = `.${model.get("_still_class")} { display: none !important }`;
    document.head.append(hideStill);
    return () => {
      app.close();
      hideStill.remove();
    };
  },
};
