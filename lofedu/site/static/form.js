// The calculator and the practice page: each input goes to Python, and its reply is put in place.

import { showLink, showMessage, startPython } from "./python.js";

const TYPING_MS = 350;
const PATIENCE_MS = 3000; // about as long as Python needs to start again
const form = document.querySelector("form");
const fileField = form.elements.file;
let python = startPython(form.dataset.page);
const actions = []; // the first is being answered
let typing; // the field that is being typed in, and the timer that waits for a pause

function finishTyping() {
  if (!typing) return;
  const { name, timer } = typing;
  typing = clearTimeout(timer);
  send(name);
}

function send(action) {
  finishTyping();
  if (actions.length < 2 || actions.at(-1) !== action) actions.push(action);
  if (actions.length === 1) work();
}

async function work() {
  form.ariaBusy = "true";
  for (; actions.length; actions.shift()) {
    const file = fileField?.files[0];
    form.classList.toggle("has-file", Boolean(file));
    // One byte past the limit is enough for Python to refuse the rest.
    const most = Number(form.dataset.mostBytes ?? 1000) + 1;
    const typed = [...new FormData(form)].filter(([name]) => name !== "file");
    const fields = Object.fromEntries(typed.map(([name, text]) => [name, text.slice(0, most)]));
    const request = { action: actions[0], fields, name: file?.name, link: location.hash.slice(1) };
    const bytes = await file?.slice(0, most).arrayBuffer().catch(() => null);
    const unreadable = { message: `${file?.name} cannot be read, or has changed. Choose it again.` };
    const watch = setInterval(dropIfOutdated, PATIENCE_MS);
    show(bytes === null ? unreadable : await python.ask(request, bytes));
    clearInterval(watch);
  }
  form.ariaBusy = String(Boolean(typing));
}

// A long calculation gives way to newer settings. Python cannot be interrupted, only replaced.
function dropIfOutdated() {
  const [running, ...later] = actions.map((name) => form.querySelector(`.card [name="${name}"]`));
  if (!running?.matches("input, select, textarea") || !later.some(Boolean)) return;
  python.stop();
  python = startPython(form.dataset.page);
}

function show({ message, html = {}, values = {}, link, show, download }) {
  showMessage(message);
  if (message) document.getElementById("message").scrollIntoView({ block: "nearest" });
  for (const [id, content] of Object.entries(html)) {
    const element = document.getElementById(id);
    element.innerHTML = content;
    element.scrollTop = 0;
  }
  for (const [name, value] of Object.entries(values)) form.elements[name].value = value;
  if (link) showLink(link);
  if (show) document.getElementById(show).scrollIntoView();
  if (download) save(download);
}

function save({ name, text }) {
  const href = URL.createObjectURL(new Blob([text]));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

// The calculator follows each key. An answer to an exercise is marked only once it is complete.
form.addEventListener(fileField ? "input" : "change", ({ target, inputType }) => {
  if (target.name === "text") fileField.value = "";
  if (!inputType) return send(target.name);
  form.ariaBusy = "true";
  if (typing?.name !== target.name) finishTyping();
  clearTimeout(typing?.timer);
  typing = { name: target.name, timer: setTimeout(finishTyping, TYPING_MS) };
});

form.addEventListener("click", ({ target }) => {
  if (!target.matches("button")) return;
  if (target.matches(".example")) fileField.value = "";
  send(target.name);
});

form.addEventListener("submit", (event) => event.preventDefault());

if (fileField) {
  addEventListener("dragover", (event) => {
    if (event.dataTransfer.types.includes("Files")) event.preventDefault();
  });
  addEventListener("drop", (event) => {
    if (!event.dataTransfer.files.length) return;
    event.preventDefault();
    fileField.files = event.dataTransfer.files;
    send("file");
  });
}

addEventListener("hashchange", () => send("open"));
send("open");
