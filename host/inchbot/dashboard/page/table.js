// The reward table's editor, and the Bellman backup of the chosen state.

import { chosenIn, nameOf } from "./cursor.js";
import { byId, number, onNumber, setText, setValue } from "./dom.js";
import { ARROWS, MOVES, slotOf, valuesOf } from "./grid.js";
import { send } from "./link.js";

export function wireTable(latest) {
  byId("sweeping").onclick = () => send("sweeping", { on: !latest("table.state").sweeping });
  byId("enter-table").onclick = () => send("surface", { surface: "table" });
  onNumber(byId("discount"), (gamma) => send("discount", { gamma }));
  MOVES.forEach((_, move) => {
    onNumber(byId(`reward-${move}`), (mm) =>
      send("edit", { slot: slotOf(chosenIn(latest("table.grid")), move), mm }),
    );
  });
}

export function showTable(table, grid) {
  setText("sweeping", table.sweeping ? "Pause" : "Sweep");
  setValue(byId("discount"), table.gamma);
  setText("sweeps", table.sweeps);
  setText("change", table.sweeps ? number(table.change_mm, 3) : "–");
  setText("gait-mm", table.sweeps ? number(table.gait_mm, 2) : "–");
  setText("best-mm", number(table.best_mm, 2));

  const state = chosenIn(grid);
  const rewards = valuesOf(grid, state);
  setText("cell", nameOf(grid, state));
  setText(
    "backup-title",
    `The next sweep in ${nameOf(grid, state)}${table.settled ? " changes nothing" : ""}`,
  );
  const ahead = MOVES.map(([dx, dy]) => grid.v[state + dx - dy * grid.nx]);
  const sums = rewards.map((reward, move) =>
    reward === null ? -Infinity : reward + table.gamma * ahead[move],
  );
  const rows = byId("backup").tBodies[0];
  rows.replaceChildren();
  rewards.forEach((reward, move) => {
    const field = byId(`reward-${move}`);
    field.disabled = reward === null;
    setValue(field, reward);
    if (reward === null) return;
    const row = rows.insertRow();
    row.className = sums[move] === Math.max(...sums) ? "best" : "";
    const cells = [
      ARROWS[move],
      number(reward, 2),
      `+ ${table.gamma} ·`,
      number(ahead[move], 2),
      "=",
      number(sums[move], 2),
    ];
    for (const text of cells) row.insertCell().textContent = text;
  });
}
