// Small pieces that several pages share.

import { sentence } from "./box.js";
import { h } from "./dom.js";

const ICONS = {
  table:
    "M9 4h9a2 2 0 0 1 2 2v12a2 2 0 0 1-2 2H9a2 2 0 0 1-2-2V6a2 2 0 0 1 2-2ZM3.5 7.5v9M13.5 9l2 3-2 3-2-3Z",
  moves: "M9 6h11M9 12h11M9 18h11M4 6h.5M4 12h.5M4 18h.5",
  history: "M4 4v16h16M8 15l4-5 3 3 5-7",
  rules: "M12 6C10 4.5 7 4 3 4.5v14c4-.5 7 0 9 1.5 2-1.5 5-2 9-1.5v-14c-4-.5-7 0-9 1.5Zm0 0v14",
  setup: "M4 7h8m4 0h4M4 17h4m4 0h8M14 4.5v5M10 14.5v5",
  back: "m14.5 5-7 7 7 7",
  on: "m9.5 5 7 7-7 7",
  plus: "M12 5v14M5 12h14",
  minus: "M5 12h14",
  undo: "M8 5 4 9l4 4M4 9h10a5 5 0 0 1 0 10h-3",
  more: "M5 12h.5M12 12h.5M19 12h.5",
  close: "m6 6 12 12M18 6 6 18",
  large: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
  crown: "m4 18-1-10 5.5 4L12 5l3.5 7L21 8l-1 10Z",
};

export function icon(name) {
  return h("svg.icon", { viewBox: "0 0 24 24", "aria-hidden": true }, h("path", { d: ICONS[name] }));
}

export function button(label, onclick, options = {}) {
  return h(
    "button.button",
    { type: "button", onclick, key: typeof label === "string" ? label : "", ...options },
    label,
  );
}

export function iconButton(name, label, onclick, options = {}) {
  return button(icon(name), onclick, { class: "round", key: label, "aria-label": label, ...options });
}

export function heading(title, { note, backTo, beside } = {}) {
  return h(
    "header.top",
    backTo && h("a.button.round", { href: backTo, "aria-label": "Back" }, icon("back")),
    h("div", note && h("p.eyebrow", note), h("h1", { tabindex: -1 }, title)),
    beside,
  );
}

export function section(title, ...children) {
  return h("section.group", { key: title }, h("h2", title), children);
}

/** A row that leads somewhere, given an address, or does something, given a function. */
export function row(title, note, action, key = title) {
  const inside = [h("span.words", h("b", title), note && h("small", note)), icon("on")];
  if (typeof action === "string") return h("a.row", { href: action, key }, inside);
  return h("button.row", { type: "button", onclick: action, key }, inside);
}

export function toggle(label, on, onchange) {
  const options = {
    type: "button",
    role: "switch",
    "aria-checked": on,
    key: label,
    onclick: () => onchange(!on),
  };
  return h("button.row", options, h("span.words", h("b", label)), h("span.switch"));
}

/** One of a few, side by side. Each choice is a value and its label. */
export function segments(label, choices, chosen, onchange) {
  const segment = ([value, text]) =>
    h(
      "button",
      { type: "button", key: value, "aria-pressed": value === chosen, onclick: () => onchange(value) },
      text,
    );
  return h("div.segments", { role: "group", "aria-label": label, key: label }, choices.map(segment));
}

export function slider(label, value, most, onchange) {
  const oninput = ({ target }) => onchange(Number(target.value));
  return h(
    "div.slider",
    iconButton("back", `Previous ${label}`, () => onchange(Math.max(value - 1, 0))),
    h("input", { type: "range", min: 0, max: most, value, "aria-label": label, oninput }),
    iconButton("on", `Next ${label}`, () => onchange(Math.min(value + 1, most))),
  );
}

export function empty(text, ...actions) {
  return h("div.empty", h("p", text), actions);
}

/** Draws what `load` gave, once it is there. */
export function loaded({ data, error }, draw) {
  return data ? draw(data) : empty(error ? sentence(error) : "One moment…");
}

export function counted(number, noun, plural = `${noun}s`) {
  return `${number} ${number === 1 ? noun : plural}`;
}

export function signed(number) {
  return String(number).replace("-", "−");
}
