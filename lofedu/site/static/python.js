// The page's line to Python, which answers each request in the order of asking.

const loading = document.getElementById("loading");

export function startPython(page) {
  const worker = new Worker(new URL(`worker.js?page=${page}`, import.meta.url), { type: "module" });
  const waiting = [];
  worker.onerror = () => fail("A part of the site is missing, or this browser is too old.");
  worker.onmessage = ({ data: { progress, failure, reply } }) => {
    if (progress) loading.querySelector("progress")?.setAttribute("value", 0.9 * progress);
    if (failure) fail(failure);
    if (!reply) return;
    loading.hidden = true;
    waiting.shift()?.(JSON.parse(reply));
  };
  return {
    ask(request, file) {
      worker.postMessage({ request, file });
      return new Promise((resolve) => waiting.push(resolve));
    },
    // Whoever still waits gets an empty reply.
    stop() {
      worker.terminate();
      for (const resolve of waiting.splice(0)) resolve({});
    },
  };
}

export function showMessage(text = "") {
  const place = document.getElementById("message");
  if (place) place.textContent = text;
}

export function showLink(link) {
  history.replaceState(null, "", `#${link}`);
}

function fail(reason) {
  loading.hidden = false;
  loading.textContent = `Python is not running. Try to reload the page. ${reason.slice(0, 200)}`;
}
