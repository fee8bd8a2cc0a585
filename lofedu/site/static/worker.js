// Python runs here, apart from the page, so the page stays responsive while it works.

import createPyodideModule from "../runtime/pyodide.asm.js";
import { loadPyodide } from "../runtime/pyodide.js";

const RUNTIME = new URL("../runtime/", import.meta.url).href;
const plainFetch = fetch;

async function start(page) {
  const sizes = await (await fetch(`${RUNTIME}sizes.json`)).json();
  const names = Object.keys(sizes).filter((name) => !name.endsWith(".js"));
  self.fetch = fetchWithProgress(names.reduce((total, name) => total + sizes[name], 0));
  const archives = names.filter((name) => name.endsWith(".whl") || name === "lofedu.zip");
  const [pyodide, ...contents] = await Promise.all([
    loadPyodide({ indexURL: RUNTIME, createPyodideModule }),
    ...archives.map(async (name) => (await fetch(RUNTIME + name)).arrayBuffer()),
  ]);
  const extractDir = pyodide.pyimport("site").getsitepackages()[0];
  for (const content of contents) pyodide.unpackArchive(content, "zip", { extractDir });
  return pyodide.pyimport("lofedu.site.answers").start(page);
}

// It also names the type that WebAssembly demands, which some servers do not send.
function fetchWithProgress(total) {
  let loaded = 0;
  const count = (chunk, stream) => {
    postMessage({ progress: (loaded += chunk.length) / total });
    stream.enqueue(chunk);
  };
  return async (...request) => {
    try {
      const { ok, body, url } = await plainFetch(...request);
      if (!ok) throw Error(`${url} is missing.`);
      const counted = body.pipeThrough(new TransformStream({ transform: count }));
      return new Response(counted, { headers: { "Content-Type": "application/wasm" } });
    } catch (error) {
      postMessage({ failure: error.message }); // Pyodide would only log it, and wait forever
      throw error;
    }
  };
}

const started = start(new URL(import.meta.url).searchParams.get("page"));
started.catch((error) => postMessage({ failure: error.message }));

onmessage = async ({ data: { request, file } }) => {
  const answer = await started;
  try {
    postMessage({ reply: answer(JSON.stringify(request), file) });
  } catch (error) {
    const message = `Python failed on this input. ${error.message.trim().split("\n").at(-1)}`;
    postMessage(error.type ? { reply: JSON.stringify({ message }) } : { failure: error.message });
  }
};
