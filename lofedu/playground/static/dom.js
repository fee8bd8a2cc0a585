// Describe elements with h(), then patch() the page to match. Text is only ever set as text.

const SVG = "http://www.w3.org/2000/svg";

function h(tag, attributes = {}, ...children) {
  const shown = children.flat(Infinity).filter((child) => child || child === 0);
  return { tag, attributes, children: shown };
}

// Elements are kept where they can be, so focus, hover and scrolling survive each frame.
function patch(parent, ...children) {
  const wanted = h("", {}, children).children;
  wanted.forEach((child, at) => {
    let node = parent.childNodes[at];
    if (!node || node.described?.tag !== child.tag) {
      const made = createNode(parent, child);
      node ? node.replaceWith(made) : parent.append(made);
      node = made;
    }
    if (child.tag) patchElement(node, child);
    else if (node.data !== String(child)) node.data = child;
  });
  while (parent.childNodes.length > wanted.length) parent.lastChild.remove();
}

function createNode(parent, { tag }) {
  if (!tag) return document.createTextNode("");
  const isSvg = tag === "svg" || parent.namespaceURI === SVG;
  return isSvg ? document.createElementNS(SVG, tag) : document.createElement(tag);
}

function patchElement(element, description) {
  const old = element.described?.attributes ?? {};
  const { value, ...attributes } = description.attributes;
  for (const name of Object.keys({ ...old, ...attributes })) {
    const wanted = attributes[name];
    if (wanted === old[name] || name === "value") continue;
    if (name.startsWith("on")) element[name] = wanted;
    else if (wanted === false || wanted == null) element.removeAttribute(name);
    else element.setAttribute(name, wanted);
  }
  element.described = description;
  patch(element, description.children);
  if (value !== undefined && element.value !== String(value)) element.value = value;
}

function button(label, onclick, attributes = {}) {
  return h("button", { type: "button", onclick, ...attributes }, label);
}

const ICONS = {
  add: "M8 3v10M3 8h10",
  minus: "M3 8h10",
  trash: "M3 4.5h10M6.5 4.5v-2h3v2M4.5 4.5l.6 9h5.8l.6-9",
  undo: "M6 3L3 6l3 3M3 6h6.5a3.5 3.5 0 0 1 0 7H7",
  reset: "M13 2.5V6H9.5M12.7 6A5.2 5.2 0 1 0 13 9.5",
  code: "M5.5 4.5L2 8l3.5 3.5M10.5 4.5L14 8l-3.5 3.5",
  fit: "M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10M8 8h.01",
  target: "M12 8a4 4 0 1 0 0 .01M8 1.5V5M8 11v3.5M1.5 8H5M11 8h3.5",
  screen: "M9.5 2.5h4v4M13.5 2.5l-4 4M6.5 13.5h-4v-4M2.5 13.5l4-4",
  help: "M5.7 5.7A2.3 2.3 0 1 1 8 8v1.8M8 12.8h.01",
  back: "M10 3.5L5.5 8l4.5 4.5",
  next: "M6 3.5L10.5 8 6 12.5",
};

function iconButton(icon, label, onclick, disabled = false) {
  const picture = h("svg", { viewBox: "0 0 16 16" }, h("path", { d: ICONS[icon] }));
  const state = { "aria-disabled": String(disabled), "aria-label": label, title: label };
  return button(picture, disabled ? null : onclick, { class: "lp-icon", ...state });
}
