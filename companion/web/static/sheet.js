// Questions that slide up under the thumb. Each resolves to the answer, or to undefined if it was closed.

import { RANKS, SUITS, card, cardName, pip, prose } from "./cards.js";
import { h, show } from "./dom.js";
import { button, iconButton, row, segments, signed } from "./parts.js";

const dialog = document.getElementById("sheet");
let settle = () => {};

dialog.addEventListener("close", () => {
  if (dialog.open) return; // the next question is up already
  settle(undefined);
  dialog.replaceChildren();
});
dialog.addEventListener("click", ({ target }) => target === dialog && dialog.close());

export function closeSheet() {
  dialog.close();
}

/** `body` is given a function to answer with, and one to draw itself again. */
function ask(title, body) {
  return new Promise((resolve) => {
    settle(undefined);
    settle = resolve;
    const answer = (value) => {
      resolve(value);
      dialog.close();
    };
    const top = () =>
      h("header", h("h2", { id: "sheet-title" }, prose(title)), iconButton("close", "Close", closeSheet));
    const draw = () => show(dialog, h("div.inside", top(), body(answer, draw)));
    dialog.replaceChildren();
    draw();
    if (!dialog.open) dialog.showModal();
  });
}

/** Each choice is a value, a label and perhaps a note. Any that is false is left out. */
export function choose(title, choices, above) {
  const rows = (answer) =>
    choices.filter(Boolean).map(([value, label, note]) => row(label, note, () => answer(value)));
  return ask(title, (answer) => [above, h("div.list", rows(answer))]);
}

/** Choices whose values are things to do. */
export async function menu(title, choices, above) {
  (await choose(title, choices, above))?.();
}

export function chooseSeat(title, match, seats = match.seated) {
  return choose(
    title,
    seats.map((seat) => [seat, match.names[seat]]),
  );
}

export function confirm(title, note, action) {
  return ask(title, (answer) => [
    h("p.muted", prose(note)),
    h(
      "div.actions",
      button("Cancel", closeSheet),
      button(action, () => answer(true), { class: "primary" }),
    ),
  ]);
}

export function askText(title, label, action) {
  return ask(title, (answer) => {
    const field = h("input.field", {
      required: true,
      maxlength: 40,
      autofocus: true,
      autocomplete: "off",
      dir: "auto",
    });
    const onsubmit = (event) => {
      event.preventDefault();
      answer(field.value);
    };
    return h("form.stack", { onsubmit }, h("label.stack", label, field), h("button.button.primary", action));
  });
}

export function askNumber(title, value) {
  return ask(title, (answer) => {
    const field = h("input.field.number", { type: "number", required: true, value, "aria-label": title });
    const step = (by) =>
      iconButton(by > 0 ? "plus" : "minus", `${by > 0 ? "+" : ""}${signed(by)}`, () => field.stepUp(by));
    const onsubmit = (event) => {
      event.preventDefault();
      answer(field.valueAsNumber);
    };
    return h(
      "form.stack",
      { onsubmit },
      h("div.slider", step(-1), field, step(1)),
      h("button.button.primary", "Save"),
    );
  });
}

export function chooseCard(title, { now, likely, jokers } = {}) {
  let suit = now?.at(-1);
  return ask(title, (answer, draw) => [
    likely &&
      button([card(likely), `It was the ${cardName(likely)}`], () => answer(likely), { class: "likely" }),
    cardGrid(suit, jokers, (chosen) => ((suit = chosen), draw()), answer, now),
  ]);
}

export function chooseHand(title, { now = [], jokers } = {}) {
  const hand = now.filter(Boolean);
  let suit;
  return ask(title, (answer, draw) => {
    const held = (text, at) =>
      h(
        "button.pick",
        { key: at, "aria-label": `Take out ${cardName(text)}`, onclick: () => (hand.splice(at, 1), draw()) },
        card(text),
      );
    return [
      h("div.hand", hand.length ? hand.map(held) : h("p.muted", "No cards yet. Tap each one below.")),
      cardGrid(
        suit,
        jokers,
        (chosen) => ((suit = chosen), draw()),
        (text) => (hand.push(text), draw()),
      ),
      button("That is the hand", () => answer(hand), { class: "primary" }),
    ];
  });
}

function cardGrid(chosenSuit, jokers, onsuit, oncard, now) {
  const suit = chosenSuit in SUITS ? chosenSuit : "S";
  const suits = Object.entries(SUITS).map(([letter, { name }]) => [
    letter,
    [h("span.named", { class: letter }, pip(letter)), h("small", name)],
  ]);
  const texts = [...RANKS.map((rank) => rank + suit), ...(jokers ? ["JK"] : [])];
  const pick = (text) =>
    h("button.pick", { key: text, "aria-current": text === now, onclick: () => oncard(text) }, card(text));
  return [h("div.card-grid", texts.map(pick)), segments("Suit", suits, suit, onsuit)];
}
