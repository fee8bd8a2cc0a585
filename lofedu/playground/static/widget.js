// In a notebook, the messages travel through anywidget's model.

export default {
  // The model keeps up with every answer, for a view that opens later.
  initialize({ model }) {
    model.on("msg:custom", ({ answered, ...parts }) => Object.assign(model.get("_parts"), parts));
  },

  render({ model, el }) {
    const app = mount(el, model.get("_parts"), (request) => model.send(request));
    model.on("msg:custom", (message) => app.receive(message));
    model.on("change:_parts", () => app.receive(model.get("_parts")));
    return () => app.close();
  },
};
