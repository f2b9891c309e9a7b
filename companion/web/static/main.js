// Chooses the page from the address, and draws it whenever the view or the address changes.

import { connect, forget, sentence, state, waitingFouls } from "./box.js";
import { cameraPage, seatsPage } from "./camera.js";
import { spoken } from "./cards.js";
import { decksPage } from "./decks.js";
import { demoPanel } from "./demo.js";
import { h, show } from "./dom.js";
import { historyPage, matchPage } from "./history.js";
import { lineupPage } from "./lineup.js";
import { movesPage } from "./moves.js";
import { empty, icon } from "./parts.js";
import { proofPage } from "./proof.js";
import { replayPage } from "./replay.js";
import { rulesPage } from "./rules.js";
import { setupPage } from "./setup.js";
import { closeSheet } from "./sheet.js";
import { scoreboardPage, tablePage } from "./table.js";

const TABS = { table: "Table", moves: "Moves", history: "History", rules: "Rules", setup: "Set-up" };
const PAGES = new Map([
  ["table", [tablePage, "table"]],
  ["scoreboard", [scoreboardPage, "table"]],
  ["proof", [proofPage, "table"]],
  ["moves", [movesPage, "moves"]],
  ["history", [historyPage, "history"]],
  ["match", [matchPage, "history"]],
  ["replay", [replayPage, "history"]],
  ["rules", [rulesPage, "rules"]],
  ["setup", [setupPage, "setup"]],
  ["new", [lineupPage, "setup"]],
  ["seats", [seatsPage, "setup"]],
  ["camera", [cameraPage, "setup"]],
  ["decks", [decksPage, "setup"]],
]);

function draw() {
  const [name, ...parts] = location.hash.split("/").slice(1);
  const [page, tab] = PAGES.get(name) ?? PAGES.get("table");
  show(
    document.getElementById("page"),
    h(
      "div.phone",
      h("main", { key: name }, notices(), state.view ? page(...parts) : empty("Finding the box…")),
      tabs(tab),
    ),
    state.about?.demo && demoPanel(),
  );
  announce();
}

function notices() {
  const { view, online } = state;
  if (!online) return h("p.notice.offline", { role: "alert" }, "Lost touch with the box. Trying again…");
  const lines = [
    ...(view?.troubles ?? []),
    ...(view?.blind ? [`The table cannot be seen: ${view.blind}`] : []),
  ];
  return lines.map((line) => h("p.notice", { key: line, role: "status" }, sentence(line)));
}

function waiting() {
  const match = state.view?.match;
  if (!match) return [];
  const fouls = waitingFouls(match).map(({ label, reason }) => `${label}. ${reason}`);
  return [...fouls, ...match.questions.map(({ text }) => text)];
}

function tabs(current) {
  const { length } = waiting();
  const tab = ([name, label]) =>
    h(
      "a",
      { href: `#/${name}`, "aria-current": name === current ? "page" : null },
      icon(name),
      label,
      name === "table" && length > 0 && h("b.badge", length, h("span.unseen", " to decide")),
    );
  return h("nav.tabs", { "aria-label": "Pages" }, Object.entries(TABS).map(tab));
}

/** A screen reader hears each turn and each foul, whichever page is open. */
function announce() {
  const news = document.getElementById("news");
  const text = spoken(waiting()[0] ?? state.view?.match?.round.prompt ?? "");
  if (news.textContent !== text) news.textContent = text;
}

addEventListener("hashchange", () => {
  closeSheet();
  forget();
  draw();
  scrollTo(0, 0);
  document.querySelector("h1")?.focus({ preventScroll: true });
});
connect(draw);
draw();
