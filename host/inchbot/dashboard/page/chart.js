// Distance over time. The server sends a bounded number of points, however long the run.

import { clear, colour, disc, line, segment, useFont } from "./canvas.js";
import { byId, clock, number } from "./dom.js";

const TIME_STEPS_S = [2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600];

function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * [1, 2, 5, 10].find((factor) => factor * power >= least);
}

function multiples(step, low, high) {
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, n) => (first + n) * step);
}

export function drawChart(progress, recentOnly) {
  const { pen, width, height, rem } = clear(byId("chart"));
  const points = (recentOnly ? progress?.recent : progress?.whole) ?? [[0, 0]];
  const distances = points.map(([, mm]) => mm);
  const start = points[0][0];
  const end = Math.max(points.at(-1)[0], start + 10_000);
  const mmStep = roundStep(Math.max(Math.max(...distances) - Math.min(...distances), 30) / 4);
  const low = Math.min(...distances) - mmStep / 10;
  const high = Math.max(...distances, low + 30) + mmStep / 10;
  const [left, right, top, bottom] = [3.2 * rem, width - 1.2 * rem, 0.5 * rem, height - 1.3 * rem];
  const x = (ms) => left + ((ms - start) / (end - start)) * (right - left);
  const y = (mm) => bottom - ((mm - low) / (high - low)) * (bottom - top);

  useFont(pen, 0.95 * rem, colour.soft, "right");
  for (const mm of multiples(mmStep, low, high)) {
    segment(pen, [left, y(mm)], [right, y(mm)], mm ? colour.line : colour.soft, 1);
    pen.fillText(number(mm, 0), left - 0.4 * rem, y(mm), left - 0.4 * rem);
  }
  pen.textAlign = "center";
  const least = (end - start) / 6000;
  const seconds = TIME_STEPS_S.find((step) => step >= least) ?? 60 * roundStep(least / 60);
  for (const ms of multiples(1000 * seconds, start, end)) {
    pen.fillText(clock(ms), x(ms), bottom + 0.8 * rem);
  }
  if (!progress) return;

  const taken = [-Infinity, -Infinity, -Infinity]; // how far each row of labels is filled
  useFont(pen, 0.95 * rem, colour.ink, "right", 700);
  for (const [ms, label] of progress.marks.filter(([at]) => at >= start)) {
    const at = Math.min(x(ms), right);
    segment(pen, [at, top], [at, bottom], colour.orange, 2);
    const row = taken.findIndex((filled) => at - pen.measureText(label).width - 6 > filled);
    if (row < 0) continue;
    pen.fillText(label, at - 4, top + (row + 0.5) * rem);
    taken[row] = at;
  }
  const [nowMs, nowMm] = progress.recent.at(-1);
  const place = ([ms, mm]) => [x(ms), y(mm)];
  const past = points.filter(([ms]) => ms <= nowMs);
  line(pen, points.slice(Math.max(0, past.length - 1)).map(place), "#9aa6b1", 0.18 * rem);
  line(pen, [...past, [nowMs, nowMm]].map(place), colour.blue, 0.18 * rem);
  disc(pen, x(nowMs), y(nowMm), 0.3 * rem, colour.blue);
}
