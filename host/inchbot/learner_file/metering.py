"""Makes a learner's loops report what they cost, so that none can run away with the robot.

Text is only added within lines, so every line keeps its number.
"""

import ast
from collections.abc import Iterable

from inchbot_firmware.learners.own.world import Random

RANDOM_NAMES = [name for name in vars(Random) if not name.startswith("_")]

# Microseconds on a Pico, fitted to the examples on the emulated chip.
_NODE_US = 2
_COSTLY_US = {ast.Call: 34, ast.BinOp: 10, ast.AugAssign: 10, ast.comprehension: 60}
_ROUND_US = 60  # of the meter itself
_USUAL_ITEMS = 5  # in a comprehension that is not metered

Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp


def metered(source: str, tree: ast.Module) -> tuple[str, dict[str, int]]:
    """The new source, and what each function costs apart from its loops."""
    functions = {node.name: node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)}
    costs: dict[str, int] = {}

    def function_cost(name: str) -> int:
        if name in functions and name not in costs:
            costs[name] = 0  # for a function that calls itself
            costs[name] = cost(functions[name].body)
        return costs.get(name, 0)

    def cost(nodes: Iterable[ast.AST]) -> int:
        return sum(map(node_cost, nodes))

    def node_cost(node: ast.AST) -> int:
        if isinstance(
            node, ast.While | ast.For | ast.FunctionDef | ast.expr_context | ast.operator
        ):
            return node_cost(node.iter) if isinstance(node, ast.For) else 0
        if isinstance(node, ast.If):
            return node_cost(node.test) + cost(node.body + node.orelse) // 2
        own = _COSTLY_US.get(type(node), _NODE_US)
        if isinstance(node, ast.Call):
            own += function_cost(getattr(node.func, "attr", getattr(node.func, "id", "")))
        if isinstance(node, Comprehension):
            rounds = 0 if _is_range(node.generators[-1].iter) else _USUAL_ITEMS
            return cost(node.generators) + rounds * round_cost(node)
        return own + cost(ast.iter_child_nodes(node))

    def round_cost(node: Comprehension) -> int:
        return cost(part for part in ast.iter_child_nodes(node) if part not in node.generators)

    edits: list[tuple[ast.expr | ast.stmt, str, str | None]] = []
    for node in ast.walk(tree):
        if isinstance(node, ast.While):
            edits.append(
                (node.test, f"_spend({_ROUND_US + cost([node.test, *node.body])}) and (", ")")
            )
        elif isinstance(node, ast.For):
            edits.append((node.iter, "_loop((", f"), {_ROUND_US + cost(node.body)})"))
        elif isinstance(node, Comprehension):
            ranges = [each.iter for each in node.generators if _is_range(each.iter)]
            edits += [(items, "_loop((", f"), {_ROUND_US + round_cost(node)})") for items in ranges]
        elif isinstance(node, ast.Import | ast.ImportFrom) and (seeded := _seeded_import(node)):
            edits.append((node, seeded, None))
    return _edited(source, edits), {name: function_cost(name) for name in functions}


def _is_range(node: ast.expr) -> bool:
    return isinstance(node, ast.Call) and getattr(node.func, "id", "") == "range"


def _seeded_import(node: ast.Import | ast.ImportFrom) -> str:
    """What takes the place of an import of `random`."""
    if isinstance(node, ast.ImportFrom):
        every = [ast.alias(name) for name in RANDOM_NAMES]
        names = (
            [] if node.module != "random" else every if node.names[0].name == "*" else node.names
        )
        return "; ".join(f"{each.asname or each.name} = _random.{each.name}" for each in names)
    if all(each.name != "random" for each in node.names):
        return ""
    return "; ".join(
        f"{each.asname or 'random'} = _random"
        if each.name == "random"
        else f"import {ast.unparse(each)}"
        for each in node.names
    )


def _edited(source: str, edits: Iterable[tuple[ast.expr | ast.stmt, str, str | None]]) -> str:
    """Put text before and after each node. Without a text for after, the first replaces it."""
    data = source.encode()  # a node's columns count bytes
    starts = [0, 0]
    for line in data.split(b"\n"):
        starts.append(starts[-1] + len(line) + 1)
    pieces = []
    for node, before, after in edits:
        start = starts[node.lineno] + node.col_offset
        end = starts[node.end_lineno or 0] + (node.end_col_offset or 0)
        if after is None:
            pieces.append((start, end, before + "\n" * data.count(b"\n", start, end)))
        else:
            pieces += [(start, start, before), (end, end, after)]
    for start, end, text in sorted(pieces, reverse=True):
        data = data[:start] + text.encode() + data[end:]
    return data.decode()
