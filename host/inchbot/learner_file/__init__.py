"""Reading the user's own learner, and making it ready for a robot. Nothing here runs it."""

import ast
import math
from collections.abc import Mapping
from dataclasses import dataclass
from importlib.util import decode_source
from pathlib import Path

import msgspec

from inchbot.learner_file.metering import metered
from inchbot_protocol.errors import InchbotError
from inchbot_protocol.replies import LearnerCode

MAX_BYTES = 20_000  # a board has to compile it in its own memory
METHODS = {
    "choose": "self, state",
    "learn": "self, state, action, reward, after",
    "values": "self, state",
}
_HELP = "docs/own-learner.md says what it has to define."

Parameters = dict[str, float | str]


@dataclass(frozen=True)
class LearnerFile:
    path: Path
    source: str
    tree: ast.Module
    defaults: Parameters

    def code(self, settings: Mapping[str, object] = {}) -> LearnerCode:
        """With these parameters in place of its defaults."""
        parameters = dict(self.defaults)
        for name, value in settings.items():
            if name not in parameters:
                known = ", ".join(parameters) or "none"
                raise InchbotError(f"{self.path} has no parameter '{name}'. It declares: {known}.")
            parameters[name] = _like(parameters[name], name, str(value).strip())
        source, costs = metered(self.source, self.tree)
        costs_us = {method: costs.get(method, 0) for method in METHODS}
        name = self.path.name.replace('"', "'")
        return {"file": name, "source": source, "parameters": parameters, "costs_us": costs_us}


def read_learner(path: Path) -> LearnerFile:
    with path.open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise InchbotError(
            f"{path} is over 20 kB, which is more than a board can load. Shorten it."
        )
    try:
        source = decode_source(data)
        tree = ast.parse(source, path.name)
        compile(tree, path.name, "exec")
    except (SyntaxError, ValueError, RecursionError) as error:
        line = f", line {number}" if (number := getattr(error, "lineno", None)) else ""
        cause = getattr(error, "msg", error)
        raise InchbotError(f"{path}{line}: {cause}. Mend the file, and save it as UTF-8.") from None
    if "Learner" not in (node.name for node in tree.body if isinstance(node, ast.ClassDef)):
        raise InchbotError(f"{path} has no class Learner. {_HELP}")
    defined = {node.name: node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)}
    for name, wanted in METHODS.items():
        if name not in defined:
            raise InchbotError(f"The Learner in {path} has no method {name}. {_HELP}")
        given = defined[name].args
        count = len(given.posonlyargs + given.args)
        if not (given.vararg or count - len(given.defaults) <= wanted.count(",") + 1 <= count):
            raise InchbotError(f"{path}, line {defined[name].lineno}: write {name}({wanted}).")
    return LearnerFile(path, source, tree, _declared(path, tree))


def _declared(path: Path, tree: ast.Module) -> Parameters:
    for node in tree.body:
        match node:
            case ast.Assign([ast.Name("PARAMETERS")], value) | ast.AnnAssign(
                ast.Name("PARAMETERS"), _, value
            ) if value:
                try:
                    return msgspec.convert(
                        ast.literal_eval(value), dict[str, bool | int | float | str]
                    )
                except (ValueError, TypeError):
                    raise InchbotError(
                        f"{path}, line {node.lineno}: write PARAMETERS with plain values, as in "
                        '{"alpha": 0.5, "planning": 10}.'
                    ) from None
    return {}


def _like(default: float | str, name: str, text: str) -> float | str:
    if isinstance(default, str):
        return text
    if isinstance(default, bool):
        text = {"true": "1", "false": "0"}.get(text.lower(), text)
    try:
        number = float(text.replace(",", ".").replace("−", "-"))
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise InchbotError(f"Give {name} as a number, not '{text}'.")
    return type(default)(number) if number.is_integer() else number
