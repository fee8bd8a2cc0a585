// Brings each Playground of the page to life. One without a link of its own follows the address.

import { mount } from "./playground.js";
import { showLink, showMessage, startPython } from "./python.js";

const REST_MS = 150;
const { ask } = startPython("playgrounds");

document.querySelectorAll(".live").forEach((element, number) => {
  const followsAddress = !("link" in element.dataset);
  let playground, resting;
  let opening = Promise.resolve();

  function open() {
    opening = opening.then(async () => {
      playground?.close();
      playground = undefined;
      clearTimeout(resting);
      const link = element.dataset.link ?? location.hash.slice(1);
      const { parts, message } = await ask({ number, open: link });
      const shown = parts ?? (await ask({ number, open: "" })).parts;
      showMessage(message);
      element.replaceChildren();
      playground = mount(element, shown, forward, "Python is still working…");
    });
  }

  async function forward(request) {
    const asking = playground;
    if (!asking) return;
    const news = await ask({ number, request });
    if (asking !== playground) return;
    playground.receive(news);
    // Only the user's own actions change the address, so a link that failed can still be mended.
    if (!followsAddress || ["chart", "map"].includes(request.action)) return;
    clearTimeout(resting);
    resting = setTimeout(updateAddress, REST_MS);
  }

  async function updateAddress() {
    await opening;
    const asking = playground;
    const { link } = await ask({ number });
    if (asking !== playground) return;
    showLink(link);
    showMessage();
  }

  async function copyLink({ target }) {
    await updateAddress();
    const copied = navigator.clipboard?.writeText(location.href) ?? Promise.reject();
    target.textContent = await copied.then(() => "Copied").catch(() => "Copy the address above");
    setTimeout(() => (target.textContent = "Copy link"), 3000);
  }

  open();
  if (!followsAddress) return;
  addEventListener("hashchange", open);
  document.querySelector("[name=copy]").onclick = copyLink;
});
