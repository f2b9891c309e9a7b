// Each game's rules on one screen, as the box declares them.

import { state } from "./box.js";
import { prose } from "./cards.js";
import { h } from "./dom.js";
import { heading, section, segments } from "./parts.js";

export function rulesPage(name) {
  const { games } = state.about;
  const { match } = state.view;
  const game =
    Object.values(games).find((one) => one.name === (name ?? match?.game)) ?? Object.values(games)[0];
  const titles = Object.values(games).map((one) => [one.name, one.title]);
  const foul = ({ label, remedy }) => h("div", h("dt", label), h("dd", remedy));
  const house = match?.game === game.name ? houseRules(game, match.options) : [];
  return [
    heading("Rules", { note: facts(game) }),
    segments("Game", titles, game.name, (chosen) => location.replace(`#/rules/${chosen}`)),
    h(
      "div.columns",
      h(
        "ol.panel.rulebook",
        { "aria-label": `How to play ${game.title}` },
        game.guide.map((line) => h("li", prose(line))),
      ),
      h(
        "div.stack",
        section("Fouls", h("dl.panel.fouls", game.fouls.map(foul))),
        house.length > 0 && section("House rules in this match", h("p.panel", house.join(" · "))),
      ),
    ),
  ];
}

function facts({ min_players, max_players, clockwise, fewest_wins }) {
  const direction = clockwise ? "clockwise" : "anticlockwise";
  return `${min_players}–${max_players} players · ${direction} · ${fewest_wins ? "fewest" : "most"} points win`;
}

function houseRules(game, chosen) {
  return game.options
    .filter((option) => chosen[option.name] !== option.default)
    .map(({ name, label }) => (chosen[name] === true ? label : `${label}: ${chosen[name]}`));
}
