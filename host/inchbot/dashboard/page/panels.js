// The figures and the last update, of a live run or a replayed one.

import { byId, clock, number, setText } from "./dom.js";

// Longer text shrinks, since a line that wraps now and then would make the panel jump.
function setLine(id, text, usualLength) {
  setText(id, text);
  byId(id).style.setProperty("--fit", Math.min(1, usualLength / text.length));
}

export function showProgress(progress, view) {
  const hint = view === "live" ? "Press Learn to begin, or Step for one move." : "";
  setText("distance", number(progress?.x_mm ?? 0, 0));
  setText("velocity", number(progress?.speed_mm_s ?? 0, 1));
  setText("steps", progress?.steps ?? 0);
  setLine("move", progress?.update?.move ?? "No update yet", 48);
  setText("rule", progress?.update?.rule ?? (progress ? "" : hint));
  setLine("numbers", progress?.update?.numbers ?? "", 40);
}

export function showFrame(frame) {
  setText("time", clock(frame?.t_ms ?? 0));
}
