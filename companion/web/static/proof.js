// Fouls and questions, with the pictures that they rest on.

import { command, redraw, sentence, state, toast } from "./box.js";
import { cardsOf, prose } from "./cards.js";
import { correct, nameCards } from "./corrections.js";
import { h } from "./dom.js";
import { clock, photographs, pictureAddress } from "./evidence.js";
import { moveRow } from "./moves.js";
import { button, empty, heading, row, section, slider } from "./parts.js";

const STATES = {
  waiting: "For the table to decide",
  upheld: "Upheld",
  "put-right": "Put right",
  "played-on": "The table played on",
};
const frameShown = new Map(); // by event

function address({ event, seat }) {
  return `#/proof/${event}/${seat}`;
}

export function foulAlert(foul) {
  return h(
    "section.alert.foul",
    { key: address(foul) },
    h("div.stack.tight", h("h2", `${foul.label}: ${foul.name}`), h("p", prose(sentence(foul.reason)))),
    h("a.button.primary", { href: address(foul) }, "See the proof"),
  );
}

export function foulRow(foul) {
  return row(`${foul.label}: ${foul.name}`, STATES[foul.state], address(foul), address(foul));
}

export function question(match, { event, kind, text, choices, proof }) {
  const answer = (label, choice) =>
    button(label, () => command("answer", match, { event: event.id, text, choice }));
  const pictured = proof.filter((cited) => cited.cards.length && (!cited.sure || kind === "card"));
  return h(
    "section.alert.question",
    { key: `${event.id} ${text}` },
    h("h2", prose(text)),
    pictured.length > 0 &&
      h(
        "div.exhibits.small",
        pictured.map((cited) => exhibit(cited, { match })),
      ),
    h(
      "div.actions",
      kind === "card" && button("Name it", () => nameCards(match, event), { class: "primary" }),
      choices.map(answer),
    ),
  );
}

export function proofPage(event, seat) {
  const { match } = state.view;
  const foul = match?.fouls.find((one) => one.event === Number(event) && one.seat === Number(seat));
  if (!foul) return gone(match);
  const judge = async (uphold) => {
    const { event, seat, kind, state } = foul;
    if (!(await command("judge", match, { event, seat, kind, state, uphold }))) return;
    toast(uphold ? `Upheld. ${foul.remedy}.` : `Dismissed. ${foul.name} is in the clear.`);
    location.hash = "#/table";
  };
  return [
    heading(`${foul.label}: ${foul.name}`, { note: STATES[foul.state], backTo: "#/table" }),
    proof(foul, { match }),
    h(
      "div.dock",
      button("Dismiss", () => judge(false)),
      foul.state !== "upheld" && button("Uphold", () => judge(true), { class: "primary" }),
    ),
  ];
}

function gone(match) {
  const lastRound = match?.deal > 1 && `#/replay/${match.id}/${match.deal - 1}`;
  return [
    heading("Nothing to decide", { backTo: "#/table" }),
    empty(
      "This foul was cleared, or the next round has begun.",
      h("a.button.primary", { href: "#/table" }, "Back to the table"),
      lastRound && h("a.button", { href: lastRound }, "Look back at the last round"),
    ),
  ];
}

/** With a `match` the moves can be corrected. `from` is where a past round's pictures are. */
export function proof(foul, { match, from }) {
  const pair = tellingPair(foul);
  const others = foul.proof.filter((event) => !pair.includes(event));
  const hidden = foul.proof.some((event) => event.hidden);
  const raced = race(foul, pair, from);
  const advice = hidden
    ? "Cards that have left the table stay face down here until the round is over."
    : match && "Did the box misread a card? Tap it to put it right.";
  const pictures = pair.length > 0 && [
    h(
      "div.exhibits",
      pair.map((event) => exhibit(event, { match, from })),
    ),
    advice && h("p.muted", advice),
  ];
  return h(
    "div.columns",
    h("div.stack", h("p.reason", prose(sentence(foul.reason))), raced ?? pictures),
    h(
      "div.stack",
      raced && pictures,
      others.length > 0 &&
        section(
          "It also rests on",
          h(
            "div.list",
            others.map((event) => moveRow(event, match)),
          ),
        ),
      match && foul.state === "waiting" && section("If it is upheld", h("p.panel", sentence(foul.remedy))),
    ),
  );
}

function isRace(foul) {
  return foul.kind === "late-snap" || foul.proof.some((event) => event.pictures > event.cards.length);
}

/** In a race, the last two to land. Otherwise the player's own cards, then the one that they began with. */
function tellingPair(foul) {
  const carded = foul.proof.filter((event) => event.cards.length);
  if (isRace(foul)) return carded.slice(-2);
  const chosen = [
    ...new Set([...carded.filter((event) => event.seat === foul.seat).slice(-2), ...carded]),
  ].slice(0, 2);
  return carded.filter((event) => chosen.includes(event));
}

function exhibit(event, { match, from }) {
  return h(
    match ? "button.exhibit" : "div.exhibit",
    { key: event.id, onclick: match && (() => correct(match, event)) },
    photographs(event, from),
    h("span.caption", prose(event.text)),
    event.time !== null && h("small", clock(event.time)),
  );
}

function race(foul, [first, second], from) {
  if (!isRace(foul) || first?.time == null || second?.time == null) return null;
  const end = (event, words) => h("div.end", h("span.minis", cardsOf(event)), h("small", words));
  const gap = `${Math.max(second.time - first.time, 0.01).toFixed(2)} s`;
  const filmed = [second, first].find((event) => event.pictures > event.cards.length);
  return h(
    "section.panel.stack",
    { "aria-label": "The race" },
    h("div.timeline", end(first, "First"), h("b.gap", gap), end(second, "Second")),
    filmed && !foul.proof.some((event) => event.hidden) && film(filmed, from),
  );
}

function film(event, from) {
  const count = event.pictures - event.cards.length;
  const shown = Math.min(frameShown.get(event.id) ?? Math.floor((count - 1) / 2), count - 1);
  const turnTo = (frame) => (frameShown.set(event.id, frame), redraw());
  const picture = (frame, alt) =>
    h("img", { src: pictureAddress(event, event.cards.length + frame, from), alt });
  const still = (_, frame) =>
    h(
      "button",
      { "aria-pressed": frame === shown, onclick: () => turnTo(frame) },
      picture(frame, `Frame ${frame + 1}`),
    );
  return [
    h("div.frame", picture(shown, `The pile, in frame ${shown + 1} of ${count}`)),
    h("div.film", Array.from({ length: count }, still)),
    slider("frame", shown, count - 1, turnTo),
  ];
}
