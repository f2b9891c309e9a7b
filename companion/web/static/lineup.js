// A new match: the game, who plays and where they sit, and the house rules.

import { command, commandThenSeats, redraw, state } from "./box.js";
import { noSeats, seatMap } from "./camera.js";
import { h } from "./dom.js";
import { button, counted, heading, icon, row, section, segments, toggle } from "./parts.js";
import { askText, choose, confirm } from "./sheet.js";

let draft;

export function lineupPage() {
  const { games } = state.about;
  const last = state.view.last_lineup;
  draft ??= {
    game: last?.game ?? Object.keys(games)[0],
    players: [...(last?.players ?? [])],
    options: { ...last?.options },
  };
  const game = games[draft.game];
  const titles = Object.values(games).map(({ name, title }) => [name, title]);
  const { length } = draft.players;
  const fits = game.min_players <= length && length <= game.max_players;
  const label = fits
    ? `Start with ${counted(length, "player")}`
    : `Choose ${game.min_players} to ${game.max_players} players`;
  return [
    heading("New match", { backTo: "#/setup" }),
    segments("Game", titles, game.name, (name) => change({ game: name, options: {} })),
    h(
      "div.columns",
      h(
        "div.stack",
        section("Players", h("p.muted", `Tap them in playing order, ${direction(game)}.`), roster()),
        fits &&
          section(
            "At the table",
            h("div.list", dealerRow(), !draft.seats && seatsRow()),
            draft.seats && seatMap(draft.players, draft.seats),
          ),
      ),
      section("House rules", h("div.list", game.options.map(optionRow))),
    ),
    h(
      "div.dock",
      button(label, () => start(game), { class: "primary", disabled: !fits }),
    ),
  ];
}

function change(changes) {
  Object.assign(draft, changes);
  redraw();
}

function seat(players) {
  change({ players, dealer: undefined, seats: undefined });
}

function valueOf(option) {
  return draft.options[option.name] ?? (option.on_when_live || option.default);
}

function direction(game) {
  if (draft.options.direction?.endsWith("clockwise")) return draft.options.direction;
  return game.clockwise !== Boolean(draft.options[game.turned_by]) ? "clockwise" : "anticlockwise";
}

function roster() {
  const chip = (name) => {
    const at = draft.players.indexOf(name);
    const onclick = () =>
      seat(at < 0 ? [...draft.players, name] : draft.players.filter((other) => other !== name));
    return h(
      "button.chip",
      { key: name, "aria-pressed": at >= 0, onclick },
      at >= 0 && h("b.order", at + 1),
      name,
    );
  };
  const names = [...new Set([...state.view.roster, ...draft.players])];
  return h(
    "div.chips",
    names.map(chip),
    h("button.chip.add", { onclick: addName }, icon("plus"), "Add a name"),
  );
}

async function addName() {
  const typed = await askText("Add a name", "Name", "Add");
  const view = typed && (await command("enrol", null, { name: typed }));
  if (!view) return;
  const plain = (name) => name.normalize("NFKC").trim().replace(/\s+/g, " ").toLowerCase();
  const name = view.roster.find((known) => plain(known) === plain(typed)) ?? view.roster.at(-1);
  seat([...new Set([...draft.players, name])]);
}

function dealerRow() {
  const pick = async () => {
    const dealer = await choose("Who deals first?", [
      [null, "Draw lots"],
      ...draft.players.map((name, at) => [at, name]),
    ]);
    if (dealer !== undefined) change({ dealer });
  };
  return row("First dealer", draft.players[draft.dealer] ?? "Drawn by lot", pick);
}

function seatsRow() {
  return row("Place the seats", "Otherwise as last time, or evenly spaced", () =>
    change({ seats: noSeats() }),
  );
}

function optionRow(option) {
  const value = valueOf(option);
  const set = (chosen) => change({ options: { ...draft.options, [option.name]: chosen } });
  if (typeof value === "boolean") return toggle(option.label, value, set);
  const choices = [...new Set([...option.choices, value])].map((choice) => [choice, choice || "off"]);
  return h(
    "div.row.option",
    { key: option.name },
    h("b", option.label),
    segments(option.label, choices, value, set),
  );
}

async function start(game) {
  const { match } = state.view;
  if (
    match &&
    !match.over &&
    !(await confirm(`End the ${match.title} match?`, "Its scores are kept in History.", "End it and start"))
  )
    return;
  const options = game.options.map((option) => `${option.name}=${valueOf(option)}`);
  const { players, dealer, seats } = draft;
  const fields = { game: game.name, players, options, dealer, ...seats };
  if (!(await commandThenSeats("start", match, fields))) return;
  location.hash = "#/table";
  draft = undefined;
}
