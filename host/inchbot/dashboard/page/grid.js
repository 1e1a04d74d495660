// The grid of states: a number for each move, the best moves, visits and the gait.

import { clear, colour, line, segment, useFont } from "./canvas.js";
import { byId, number, setText } from "./dom.js";

// Right, left, up and down, as steps on the screen.
export const MOVES = [
  [1, 0],
  [-1, 0],
  [0, -1],
  [0, 1],
];
export const ARROWS = ["→", "←", "↑", "↓"];
const LIGHTEST = [232, 241, 250];
const DARKEST = [107, 174, 214]; // black text stays readable on it
const GAIT_COLOUR = "#ffbe3d";
const LEAST_REM = { states: 2.3, visits: 1.2, moves: 3.4 }; // of a cell with room for these numbers
const canvas = byId("grid");
const picture = document.createElement("canvas"); // redrawn only when the tables change
let layout = null;

export const slotOf = (state, move) => state * MOVES.length + move;
const entriesOf = (table, state) => MOVES.map((_, move) => table[slotOf(state, move)]);
export const valuesOf = (grid, state) => entriesOf(grid.values, state);
export const visitsOf = (grid, state) => entriesOf(grid.visits, state).reduce((sum, n) => sum + n);

function highest(grid, state) {
  const known = valuesOf(grid, state).filter((value) => value !== null);
  return known.length ? Math.max(...known) : 0;
}

// Where several moves tie for the lead the grid shows each, and where all tie, none.
function bestMoves(grid, state) {
  if (grid.actions) return grid.actions.slice(state, state + 1);
  const [values, best] = [valuesOf(grid, state), highest(grid, state)];
  const moves = [...MOVES.keys()].filter((move) => values[move] === best);
  return values.some((value) => value !== null && value < best) ? moves : [];
}

// All with the same number of decimals, which is fewer when the largest is long.
function written(values) {
  const largest = Math.max(...values.map(Math.abs));
  const decimals = largest >= 100 ? 0 : largest >= 5 ? 1 : 2;
  return values.map((value) => (value ? number(value, decimals) : "0"));
}

export function stateAt(offsetX, offsetY) {
  if (!layout) return null;
  const { left, top, cell, nx, ny } = layout;
  const [gx, row] = [Math.floor((offsetX - left) / cell), Math.floor((offsetY - top) / cell)];
  return gx >= 0 && gx < nx && row >= 0 && row < ny ? (ny - 1 - row) * nx + gx : null;
}

function centreAt(gx, gy) {
  const { left, top, cell, ny } = layout;
  return [left + (gx + 0.5) * cell, top + (ny - gy - 0.5) * cell];
}

const centreOf = (state) => centreAt(state % layout.nx, Math.floor(state / layout.nx));

export function drawGrid(grid, wanted) {
  const { pen, width, height, rem } = clear(canvas);
  layout = null;
  if (!grid || !width || !height) return;
  const { nx, ny } = grid;
  const margin = 1.4 * rem;
  const cell = Math.floor(Math.min((width - margin - 4) / nx, (height - margin - 4) / ny));
  const [left, top] = [(width + margin - cell * nx) / 2, (height - margin - cell * ny) / 2];
  layout = { nx, ny, cell, left: Math.round(left), top: Math.round(top) };
  const states = Array.from({ length: nx * ny }, (_, state) => state);
  const show = wanted === "visits" && !grid.visits ? "states" : wanted;
  const level = (state) =>
    show === "visits" ? visitsOf(grid, state) : (grid.v?.[state] ?? highest(grid, state));
  const levels = states.map(level);
  // Which numbers are written: those asked for, or else fewer, or none in tiny cells.
  const numbers = [show, "states"].find((kind) => cell >= LEAST_REM[kind] * rem);

  const titles = { visits: "Visits", states: grid.v && "Values V in mm" };
  setText(
    "grid-title",
    titles[show === "moves" && numbers !== show ? "states" : show] ?? grid.title,
  );
  drawShades(pen, levels, show === "visits" ? "visits" : grid.v ? "V" : "best");
  drawAxes(pen, rem);
  // One number stands above its arrow; four stand round a smaller one.
  const [drop, size] = { states: [0.1, 0.17], moves: [0, 0.1] }[numbers] ?? [0, 0.28];
  const anchor = (state) => centreOf(state).map((at, axis) => at + axis * drop * cell);
  const loop = [...grid.gait, ...grid.gait.slice(0, 1)].map(anchor);
  line(pen, loop, GAIT_COLOUR, cell * Math.max(0.28, 1.9 * size));
  for (const state of numbers === "visits" ? [] : states) {
    const moves = bestMoves(grid, state);
    for (const move of moves)
      drawArrow(pen, anchor(state), MOVES[move], size * cell, moves.length > 1);
  }
  if (numbers === "moves") drawMoveNumbers(pen, grid, states, Math.min(cell * 0.16, 1.5 * rem));
  else if (numbers === "visits") drawEach(pen, levels.map(String), [0, 0], 0.42, 700);
  else if (numbers)
    drawEach(pen, written(levels), [0, -0.27], Math.max(0.25, (0.8 * rem) / cell), 700);
  if (grid.visits && numbers !== "visits" && cell >= LEAST_REM.moves * rem) {
    const visits = states
      .map((state) => visitsOf(grid, state))
      .map((count) => (count ? `${count}×` : ""));
    drawEach(pen, visits, [0.46, 0.39], numbers === "moves" ? 0.12 : 0.15, 400);
  }
  [picture.width, picture.height] = [canvas.width, canvas.height];
  picture.getContext("2d").drawImage(canvas, 0, 0);
}

function drawShades(pen, levels, name) {
  const [low, high] = [Math.min(...levels), Math.max(...levels)];
  const { cell } = layout;
  const gap = Math.max(1, Math.round(cell * 0.025));
  levels.forEach((level, state) => {
    const share = high > low ? (level - low) / (high - low) : 0;
    const [x, y] = centreOf(state);
    pen.fillStyle = `rgb(${LIGHTEST.map((from, at) => from + share * (DARKEST[at] - from))})`;
    pen.fillRect(x - (cell - gap) / 2, y - (cell - gap) / 2, cell - gap, cell - gap);
  });
  const [least, most] = name === "visits" ? [low, high] : written([low, high]);
  setText("shade-name", name);
  setText("shade-low", least);
  setText("shade-high", most);
}

function drawAxes(pen, rem) {
  const { nx, ny, left, top, cell } = layout;
  const [beside, below] = [left - 0.75 * rem, top + ny * cell + 0.8 * rem];
  useFont(pen, 0.9 * rem, colour.soft);
  for (let gx = 0; gx < nx; gx++) {
    pen.fillText(gx || cell < 2 * rem ? gx : "gx 0", centreAt(gx, 0)[0], below);
  }
  for (let gy = 0; gy < ny; gy++) pen.fillText(gy, beside, centreAt(0, gy)[1]);
  if (cell >= 3 * rem) pen.fillText("gy", beside, centreAt(0, 0)[1] - rem);
}

function drawArrow(pen, [x, y], [dx, dy], size, tied) {
  const at = (along, across) => [
    x + size * (along * dx + across * dy),
    y + size * (along * dy + across * dx),
  ];
  const [barb, width] = tied ? [0.3, size * 0.14] : [0.65, size * 0.32];
  const stroke = tied ? colour.soft : colour.ink;
  segment(pen, at(tied ? 0 : -1, 0), at(1, 0), stroke, width);
  line(pen, [at(1 - barb, barb), at(1, 0), at(1 - barb, -barb)], stroke, width);
}

// One text for each state. Its place and size are in shares of a cell.
function drawEach(pen, texts, [dx, dy], size, weight) {
  const { cell } = layout;
  useFont(pen, size * cell, colour.ink, dx ? "right" : "center", weight);
  texts.forEach((text, state) => {
    const [x, y] = centreOf(state);
    pen.fillText(text, x + dx * cell, y + dy * cell, cell * (dx ? 0.42 : 0.9));
  });
}

function drawMoveNumbers(pen, grid, states, size) {
  const { cell } = layout;
  const texts = written(grid.values);
  const edge = cell * 0.46;
  for (const bold of [false, true]) {
    useFont(pen, size, colour.ink, "center", bold ? 700 : 400);
    for (const state of states) {
      const [[x, y], best] = [centreOf(state), bestMoves(grid, state)];
      valuesOf(grid, state).forEach((value, move) => {
        if (value === null || best.includes(move) !== bold) return;
        const [dx, dy] = MOVES[move];
        pen.textAlign = dx > 0 ? "right" : dx < 0 ? "left" : "center";
        const room = cell * (dx ? 0.33 : 0.45);
        const text = texts[slotOf(state, move)];
        pen.fillText(text, x + dx * edge, y + dy * (edge - size * 0.6), room);
      });
    }
  }
}

// What moves with every frame: the arm's place among the states, and the chosen state.
export function drawMarkers(joints, chosen) {
  if (!layout) return;
  const { pen, width, height } = clear(canvas);
  const { nx, ny, cell } = layout;
  pen.drawImage(picture, 0, 0, width, height);
  const frame = ([x, y], stroke, thickness) => {
    pen.beginPath();
    pen.roundRect(x - cell / 2, y - cell / 2, cell - 1, cell - 1, cell * 0.08);
    pen.strokeStyle = stroke;
    pen.lineWidth = thickness;
    pen.stroke();
  };
  const thickness = Math.max(3, Math.min(6, cell * 0.04));
  if (joints) frame(centreAt(joints[0] * (nx - 1), joints[1] * (ny - 1)), colour.ink, thickness);
  if (chosen !== null && chosen < nx * ny) {
    pen.setLineDash(joints ? [thickness, 2 * thickness] : []);
    frame(centreOf(chosen), colour.ink, thickness);
    pen.setLineDash([]);
  }
}
