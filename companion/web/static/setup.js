// How the box behaves, who it knows, and the ways in to the rest of set-up.

import { command, state } from "./box.js";
import { h } from "./dom.js";
import { heading, icon, row, section, segments, toggle } from "./parts.js";
import { askText, confirm } from "./sheet.js";

const MANNERS = {
  strict: ["Strict", "It chirps as soon as it can prove a foul."],
  gentle: ["Gentle", "It keeps fouls to itself until the round is over."],
  "scores-only": ["Scores only", "It keeps the score, and never accuses anyone."],
};

export function setupPage() {
  const { about, view } = state;
  const manners = Object.entries(MANNERS).map(([name, [label]]) => [name, label]);
  return [
    heading("Set-up"),
    h(
      "div.columns",
      section(
        "The table",
        h(
          "div.list",
          row("New match", "Game, players and house rules", "#/new"),
          view.match && row("Seats", view.match.seats_set ? "Placed" : "Evenly spaced", "#/seats"),
          about.camera && row("Aim the camera", "Between rounds", "#/camera"),
          about.decks && row("Decks", "Teach it one that reads badly", "#/decks"),
        ),
      ),
      h(
        "div.stack",
        section(
          "The referee",
          segments("Manner", manners, view.manner, (manner) => command("set-manner", null, { manner })),
          h("p.muted", MANNERS[view.manner][1]),
          h(
            "div.list",
            toggle("Sound", !view.muted, (on) => command("set-muted", null, { muted: !on })),
          ),
        ),
        section(
          "Names",
          h(
            "div.chips",
            view.roster.map(nameChip),
            h("button.chip.add", { onclick: enrol }, icon("plus"), "Add a name"),
          ),
        ),
      ),
    ),
  ];
}

function nameChip(name) {
  const onclick = async () => {
    if (await confirm(`Take ${name} off the list?`, "Their matches are kept.", "Take off"))
      command("strike-off", null, { name });
  };
  return h(
    "button.chip",
    { key: name, "aria-label": `Take ${name} off the list`, onclick },
    name,
    icon("close"),
  );
}

async function enrol() {
  const name = await askText("Add a name", "Name", "Add");
  if (name) command("enrol", null, { name });
}
