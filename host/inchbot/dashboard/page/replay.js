// The controls of a replay.

import { byId, clock, setText, setValue } from "./dom.js";
import { send } from "./link.js";

const SETTLE_MS = 500;
let slidAt = -Infinity;

export function wireReplay(latest) {
  byId("play").onclick = () => send("play", { on: !latest("replay.state")?.playing });
  byId("position").oninput = ({ target }) => {
    slidAt = performance.now();
    send("seek", { position: target.valueAsNumber });
  };
}

export function describeReplay(replay) {
  if (!replay) return "Choose a log";
  return replay.learner ? `Replay, learner ${replay.learner}` : "Replay";
}

export function showReplay(replay, frame) {
  const slider = byId("position");
  slider.disabled = byId("play").disabled = byId("pace").disabled = !replay;
  if (!replay) return;
  setText("play", replay.playing ? "Pause" : "Play");
  setValue(byId("pace"), replay.speed);
  setValue(byId("logs"), replay.log);
  slider.max = replay.last;
  slider.ariaValueText = `${clock(frame.t_ms)} of ${clock(replay.end_ms)}`;
  // An answer to an earlier position must not pull the slider back from under the hand.
  if (performance.now() - slidAt > SETTLE_MS) slider.value = replay.position;
}
