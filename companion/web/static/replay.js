// A finished round, one move at a time, with nothing hidden.

import { load, redraw, state } from "./box.js";
import { prose } from "./cards.js";
import { h } from "./dom.js";
import { photographs } from "./evidence.js";
import { empty, heading, loaded, section, slider } from "./parts.js";
import { proof } from "./proof.js";
import { felt, places } from "./round.js";

let position = { path: null, step: 0 };

export function replayPage(id, deal) {
  const match = `/api/matches/${Number(id)}`;
  const path = `${match}/rounds/${Number(deal)}`;
  if (position.path !== path) position = { path, step: 0 };
  const [card, replay] = [load(match), load(path)];
  const number = card.data?.rounds.find((round) => round.deal === Number(deal))?.number;
  return [
    heading(number ? `Round ${number}` : "A past round", {
      note: replay.data && prose(replay.data.result),
      backTo: `#/match/${Number(id)}`,
    }),
    loaded(card, ({ game }) =>
      loaded(replay, (data) => walk(state.about.games[game], data, `${path}/pictures`)),
    ),
  ];
}

function walk(game, { steps, fouls, revealed }, from) {
  if (!steps.length) return empty("Nothing was played in this round.");
  const at = Math.min(position.step, steps.length - 1);
  const { event, round } = steps[at];
  const turnTo = (step) => ((position.step = step), redraw());
  const lines = revealed.map((line) => h("li", prose(line)));
  return [
    h(
      "div.columns",
      h(
        "div.stack",
        h(
          "div.panel.step",
          h(
            "p",
            { "aria-live": "polite" },
            h("small", `Move ${at + 1} of ${steps.length}`),
            prose(event.text),
          ),
          photographs(event, from),
        ),
        felt(game, round),
      ),
      h(
        "div.stack",
        places(round),
        lines.length > 0 && section("What the box knew at the end", h("ul.panel.revealed", lines)),
      ),
    ),
    fouls.map((foul) => section(`${foul.label}: ${foul.name}`, proof(foul, { from }))),
    h("div.dock", slider("move", at, steps.length - 1, turnTo)),
  ];
}
