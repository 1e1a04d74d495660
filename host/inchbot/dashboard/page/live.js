// The controls of a robot, and their keys.

import { KEY_ACTIONS } from "./cursor.js";
import { all, byId, onNumber, setText, setValue } from "./dom.js";
import { send } from "./link.js";

const ACTIONS = ["right", "left", "up", "down"];
const KEY_ALIASES = { "=": "+" }; // the same key without Shift

const isLearning = (robot) => robot.mode === "learn";
const isMoving = (robot) => robot.mode !== "idle" && !robot.paused;

export function describeRobot(robot) {
  if (robot.lost) return "Not connected";
  if (robot.mode === "idle") return "Robot stopped";
  return robot.paused
    ? "Robot paused"
    : ({ learn: "Learning", walk: "Walking" }[robot.mode] ?? "Moving");
}

export function wireLive(latest) {
  byId("go").onclick = () => send(isMoving(latest("live.robot")) ? "pause" : "learn");
  byId("leash").onchange = ({ target }) => send("leash", { on: target.checked });
  for (const button of all("[data-action]")) {
    button.onclick = () => send("drive", { action: button.dataset.action });
  }
  for (const [id, sign] of [
    ["reward", 1],
    ["punish", -1],
  ]) {
    const amount = byId("amount");
    byId(id).onclick = () =>
      amount.reportValidity() && send("reward", { mm: sign * amount.valueAsNumber });
  }
  for (const field of all("[data-setting]")) {
    onNumber(field, (value) => send("set", { setting: field.dataset.setting, value }));
  }
  addEventListener("keydown", (event) => onKey(event, latest("live.robot")));
}

function onKey(event, robot) {
  if (event.key === "Escape" && robot) return send("stop");
  const inField = event.target.matches("select, input[type=number], canvas");
  const modified = event.ctrlKey || event.metaKey || event.altKey;
  if (!robot || inField || modified || byId("live-controls").hidden) return;
  const key = KEY_ALIASES[event.key] ?? event.key.toLowerCase();
  let button = all("[data-key]").find(({ dataset }) => dataset.key === key);
  // A stray arrow key, as from a presenter's clicker, must not wake a stopped robot.
  if (event.key in KEY_ACTIONS && isLearning(robot)) {
    button = document.querySelector(`[data-action=${ACTIONS[KEY_ACTIONS[event.key]]}]`);
  }
  if (!button) return;
  event.preventDefault();
  if (!event.repeat) button.click();
}

export function showLive(robot, options, sim) {
  setText("go-label", isMoving(robot) ? "Pause" : "Learn");
  byId("reward").disabled = byId("punish").disabled = !isLearning(robot);
  setValue(byId("learner"), options.learner);
  byId("leash").checked = options.leashed;
  for (const field of all("[data-setting]")) {
    const setting = options.settings[field.dataset.setting];
    field.disabled = !setting;
    field.placeholder = setting?.placeholder ?? "–";
    field.title = setting ? "Empty leaves it to the learner." : "This learner does not use it.";
    setValue(field, setting?.value);
  }
  for (const [name, value] of Object.entries(sim ?? {})) setValue(byId(name), value);
}
