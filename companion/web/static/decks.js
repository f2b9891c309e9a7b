// Choosing a taught deck, and teaching one under the camera.

import { forget, load, post, redraw, remember } from "./box.js";
import { viewfinder, whyNotLayCards } from "./camera.js";
import { prose } from "./cards.js";
import { h } from "./dom.js";
import { button, counted, heading, loaded, section } from "./parts.js";
import { askText } from "./sheet.js";

const DECKS = "/api/decks";
const WHOLE_DECK = 52;
const PATIENCE_MS = 600_000;
let busy = null; // what the box is doing
let lesson = null;

export function decksPage() {
  return [
    heading("Decks", { backTo: "#/setup" }),
    loaded(load(DECKS), (decks) =>
      h("div.stack", section("In use", choices(decks), learnt()), section("Teach a deck", teaching(decks))),
    ),
  ];
}

async function act(name, fields, doing = null) {
  busy = doing;
  redraw();
  const answer = await post(`${DECKS}/${name}`, fields, PATIENCE_MS);
  busy = null;
  if (answer?.names) remember(DECKS, answer);
  else redraw();
  return answer;
}

function choices({ names, current }) {
  const chip = (name) =>
    h(
      "button.chip",
      { key: name, "aria-pressed": name === current, onclick: () => act("choose", { name }) },
      name ?? "Any ordinary deck",
    );
  return h("div.chips", [null, ...names].map(chip));
}

function teaching({ how, counts }) {
  const hindrance = whyNotLayCards();
  if (hindrance) return hindrance;
  const seen = counts.reduce((sum, count) => sum + count, 0);
  const tally = `${counted(seen, "card")} so far${counts.length > 1 ? ` (${counts.join(" + ")})` : ""}.`;
  const disabled = Boolean(busy);
  return [
    h("p", prose(how), " Lay as many as fit, and carry on in the next picture."),
    viewfinder(),
    h("p.verdict", { role: "status" }, busy ?? (seen ? tally : "")),
    h(
      "div.actions",
      seen > 0 &&
        button("Drop the last picture", () => act("discard", { keep: counts.length - 1 }), { disabled }),
      button("Take a picture", () => act("photograph", {}, "Counting…"), {
        disabled,
        class: seen < WHOLE_DECK && "primary",
      }),
      seen >= WHOLE_DECK && button("Learn this deck", teach, { disabled, class: "primary" }),
    ),
  ];
}

async function teach() {
  const name = await askText("Name this deck", "Such as “Blue plastic”", "Learn it");
  if (!name) return;
  lesson = await act("teach", { name }, "Learning. This can take a few minutes…");
  forget();
  redraw();
}

function learnt() {
  if (!lesson) return null;
  const { name, confusions, unread } = lesson;
  const mistakes = confusions.map(([card, other]) => `${card} for ${other}`).join(", ");
  return h(
    "div.panel.stack",
    { role: "status" },
    h("b", `Learnt ${name}.`),
    h(
      "p",
      prose(
        mistakes
          ? `It may still take ${mistakes}. Check that those were laid in order.`
          : "It confuses none of the cards.",
      ),
    ),
    unread.length > 0 && h("p", prose(`It found no index on ${unread.join(" ")}.`)),
  );
}
