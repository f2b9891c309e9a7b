// A line for each player. A table of the same numbers always goes with it.

import { h } from "./dom.js";
import { signed } from "./parts.js";

export const MOST_LINES = 8;
const [WIDTH, HEIGHT] = [340, 190];
const [LEFT, RIGHT, TOP, BOTTOM] = [28, 262, 12, 166];
const LABEL_HEIGHT = 14;
const LABEL_LETTERS = 10;
const NUDGE = 1.6; // lines that run level with each other stay apart

/** Each series is `{name, values}`, with one value for each step after a start at nought. */
export function chart(description, stepName, everyone) {
  const series = everyone.slice(0, MOST_LINES).map(({ name, values }) => ({ name, values: [0, ...values] }));
  const all = series.flatMap(({ values }) => values);
  const [least, most, steps] = [Math.min(...all), Math.max(...all, 1), series[0].values.length - 1];
  const x = (step) => LEFT + ((RIGHT - LEFT) * step) / steps;
  const y = (value) => BOTTOM - ((BOTTOM - TOP) * (value - least)) / (most - least);
  const labelled = spreadOut(series.map(({ values }) => y(values.at(-1))));
  const rule = (value) => [
    h("line", { x1: LEFT, x2: RIGHT, y1: y(value), y2: y(value) }),
    h("text.scale", { x: LEFT - 8, y: y(value) + 4, "text-anchor": "end" }, signed(value)),
  ];
  const line = ({ name, values }, at) => {
    const nudge = (at - (series.length - 1) / 2) * NUDGE;
    return h(
      "g.series",
      { class: `colour-${at}` },
      h("polyline", { points: values.map((value, step) => `${x(step)},${y(value) + nudge}`).join(" ") }),
      h("circle", { cx: RIGHT, cy: y(values.at(-1)) + nudge, r: 3.5 }),
      h("text", { x: RIGHT + 9, y: labelled[at] + 4 }, shortened(name)),
    );
  };
  const foot = (step, anchor) =>
    h(
      "text.scale",
      { x: x(step), y: HEIGHT - 4, "text-anchor": anchor },
      step ? `${stepName} ${step}` : "Start",
    );
  return h(
    "svg.chart",
    { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": description },
    ticks(least, most).map(rule),
    foot(0, "start"),
    foot(steps, "end"),
    series.map(line),
  );
}

function ticks(least, most) {
  const gap = Math.ceil((most - least) / 4);
  const first = Math.ceil(least / gap);
  return Array.from({ length: Math.floor(most / gap) - first + 1 }, (_, at) => (first + at) * gap);
}

function spreadOut(heights) {
  const order = heights.map((_, at) => at).sort((a, b) => heights[a] - heights[b]);
  const placed = [];
  order.forEach((at, rank) => {
    const above = rank ? placed[order[rank - 1]] + LABEL_HEIGHT : 0;
    placed[at] = Math.max(above, Math.min(heights[at], BOTTOM - (order.length - 1 - rank) * LABEL_HEIGHT));
  });
  return placed;
}

function shortened(name) {
  const letters = [...name];
  return letters.length > LABEL_LETTERS ? `${letters.slice(0, LABEL_LETTERS - 1).join("")}…` : name;
}
