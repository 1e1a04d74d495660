"""Doing one job on several robots at once, for `--all`."""

import contextlib
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor, wait
from typing import TypeVar

import click
from click.core import ParameterSource

from inchbot.cli import options
from inchbot.cli.running import stop_requests
from inchbot.client import Robot, connect
from inchbot.terminal import say
from inchbot.transport import discovery
from inchbot_protocol.errors import InchbotError

T = TypeVar("T")

_POLL_SECONDS = 0.05


def on_robots(
    job: Callable[[Robot], T], port: str | None, every: bool
) -> dict[str | None, T | InchbotError]:
    """Each port's result or error. Ctrl-C, a kill or a closed terminal stops every robot."""
    typed = click.get_current_context().get_parameter_source("port") is ParameterSource.COMMANDLINE
    ports = _all_ports() if every else []
    if ports and typed:
        raise click.UsageError("Give either --all or --port.")
    every, ports = bool(ports), ports or [port]
    robots: list[Robot] = []

    def attempt(name: str | None) -> T | InchbotError:
        try:
            with connect(discovery.unless_held(name) if every and name else name) as robot:
                robots.append(robot)
                if interrupted.is_set():
                    robot.halt()
                return job(robot)
        except InchbotError as error:
            return error

    with stop_requests() as interrupted, ThreadPoolExecutor(len(ports)) as pool:
        jobs = [pool.submit(attempt, name) for name in ports]
        while wait(jobs, _POLL_SECONDS).not_done and not interrupted.is_set():
            pass
        for robot in robots if interrupted.is_set() else ():
            with contextlib.suppress(InchbotError):
                robot.halt()
    return {name: done.result() for name, done in zip(ports, jobs, strict=True)}


def _all_ports() -> list[str | None]:
    ports: list[str | None] = []
    for port in discovery.candidate_ports():
        if discovery.is_ours(port):
            ports.append(port)
        else:
            say(discovery.look_at(port).problem)
    return ports


def show_results(
    as_json: bool, results: Mapping[str | None, tuple[Mapping[str, object], str] | InchbotError]
) -> None:
    """A line for each robot. The command fails if any robot did."""
    entries, lines = [], []
    for port, result in results.items():
        failed = isinstance(result, InchbotError)
        fields, text = (
            ({"error": str(result)}, result) if isinstance(result, InchbotError) else result
        )
        entries.append({"port": port, "ok": not failed, **fields})
        lines.append(f"{port or '-'}: {text}")
    ok = all(entry["ok"] for entry in entries)
    options.show_result(as_json, {"ok": ok, "robots": entries}, "\n".join(lines))
    click.get_current_context().exit(0 if ok else 1)
