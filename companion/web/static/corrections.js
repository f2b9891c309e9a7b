// Putting the record right: changing a move, taking one out, or adding one that the camera missed.

import { command, gameOf, toast } from "./box.js";
import { cardName } from "./cards.js";
import { h } from "./dom.js";
import { photographs } from "./evidence.js";
import { choose, chooseCard, chooseHand, chooseSeat, menu } from "./sheet.js";

const SLOTS = [
  ["?", "Not sure"],
  ...["1", "2", "3", "4"].map((slot) => [slot, `Slot ${slot}`]),
  ["x", "A penalty card"],
];
const MOVES = {
  play: "Played a card",
  expose: "Let a card be seen",
  clear: "The trick was thrown away",
  collect: "Picked up the trick",
  pair: "Laid down a pair",
  show: "Showed their hand",
  up: "A card was turned up",
  reshuffle: "The discards were shuffled",
  draw: "Drew a card",
  take: "Took the discard",
  discard: "Discarded what they drew",
  replace: "Put out a card from a slot",
  snap: "Snapped",
  peek: "Looked at a card",
  swap: "Swapped two cards",
  trade: "Traded hands",
  call: "Called",
};

export function correct(match, event) {
  const deal = event.verb === "round";
  const above = event.cards.length > 0 && h("div.sheet-photo", photographs(event));
  return menu(
    event.text,
    [
      ...cardChoices(match, event),
      !deal &&
        event.seat !== null &&
        event.verb !== "leave" && [() => changeSeat(match, event), "Change the player"],
      [() => insert(match, event), "Add a move before this one"],
      !deal && [() => amend("remove", match, event, {}), "Remove it", "It never happened"],
    ],
    above,
  );
}

/** For a move whose card could not be read. */
export function nameCards(match, event) {
  return isHand(match, event)
    ? changeHand(match, event)
    : changeCard(match, event, Math.max(event.cards.indexOf(null), 0));
}

/** Before an event, or else last. */
export async function insert(match, later) {
  const { moves } = gameOf(match);
  const verb = await choose(
    "What happened?",
    Object.keys(moves).map((name) => [name, MOVES[name] ?? name]),
  );
  if (!verb) return;
  const words = [];
  for (const part of moves[verb].split(" ")) {
    const word = part === verb ? verb : await askFor(part, match, words.length === 0);
    if (word === undefined) return;
    words.push(word);
  }
  const after =
    match.events[(later ? match.events.findIndex(({ id }) => id === later.id) : match.events.length) - 1];
  if (await command("insert", match, { line: words.join(" "), before: later?.id, after: after?.id }))
    toast("Added.");
}

async function askFor(part, match, first) {
  const { jokers } = match.options;
  if (part === "CARD") return chooseCard("Which card?", { jokers });
  if (part === "CARDS") return (await chooseHand("Which cards?", { jokers }))?.join(" ");
  if (part === "SLOT") return choose("From which slot?", SLOTS);
  const seat = await chooseSeat(first ? "Who?" : part === "PLACE" ? "Whose card?" : "With whom?", match);
  if (seat === undefined) return undefined;
  if (part === "SEAT") return `p${seat + 1}`;
  const slot = await choose(`Which of ${match.names[seat]}’s cards?`, SLOTS);
  return slot && `p${seat + 1}.${slot}`;
}

function cardChoices(match, event) {
  if (isHand(match, event)) return [[() => changeHand(match, event), "Change the cards"]];
  const which = (text, place) => (text ? `the ${cardName(text)}` : `card ${place + 1}`);
  return event.cards.map((text, place) => [
    () => changeCard(match, event, place),
    `Change ${event.cards.length > 1 ? which(text, place) : "the card"}`,
  ]);
}

function isHand(match, event) {
  return gameOf(match).moves[event.verb]?.includes("CARDS");
}

async function changeCard(match, event, place) {
  const now = event.cards[place];
  const likely = place === 0 && event.runner_up !== now && event.runner_up;
  const card = await chooseCard("Which card was it?", { now, likely, jokers: match.options.jokers });
  if (card) amend("change-card", match, event, { card, place });
}

async function changeHand(match, event) {
  const cards = await chooseHand("Which cards were shown?", {
    now: event.cards,
    jokers: match.options.jokers,
  });
  if (cards) amend("change-hand", match, event, { cards });
}

async function changeSeat(match, event) {
  const seat = await chooseSeat("Who was it?", match);
  if (seat !== undefined) amend("change-seat", match, event, { seat });
}

async function amend(name, match, { id, version }, fields) {
  if (await command(name, match, { event: id, version, ...fields }))
    toast(name === "remove" ? "Removed." : "Corrected.");
}
