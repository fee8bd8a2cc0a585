// In a notebook, the messages travel through anywidget's model.

const KERNEL_IS_SILENT =
  "Waiting for Python: the kernel is busy or has stopped. If it has stopped, run this cell again.";

const LOCAL_HOSTS = ["localhost", "127.0.0.1", "[::1]"];
const TRIAL_REQUESTS = 60;
const QUICK_MS = 30;

// Jupyter's server holds an answer that is smaller than a network packet until the page's next
// request, or for 40 ms (Nagle's algorithm). On a network, an answer fills several packets. Within
// one machine a packet holds 64 KB, so there the page asks for padding. It stops asking if no
// answer comes quickly, because "localhost" may be a tunnel to somewhere far away.
function sender(model) {
  const sentAt = new Map();
  let isQuick = false;
  model.on("msg:custom", ({ answered }) => {
    isQuick ||= performance.now() - sentAt.get(answered) < QUICK_MS;
  });
  return (request) => {
    const isOnTrial = sentAt.size < TRIAL_REQUESTS;
    if (isOnTrial) sentAt.set(request.id, performance.now());
    const isWorthIt = isQuick || isOnTrial;
    model.send({ ...request, wants_padding: isWorthIt && LOCAL_HOSTS.includes(location.hostname) });
  };
}

export default {
  // The model keeps up with every answer, for a view that opens later.
  initialize({ model }) {
    model.on("msg:custom", ({ answered, ...parts }) => Object.assign(model.get("_parts"), parts));
  },

  render({ model, el }) {
    const send = sender(model);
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
