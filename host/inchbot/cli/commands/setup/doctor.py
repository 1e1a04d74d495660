from collections.abc import Sequence
from dataclasses import asdict

import click

from inchbot.cli import options
from inchbot.terminal import say


@click.command()
@click.option("--all", "every", is_flag=True, help="A pass/fail table of all attached robots.")
@click.option("--no-motion", is_flag=True, help="Leave out the checks that move the arm.")
@options.port_option
@options.json_option
def doctor(every: bool, no_motion: bool, port: str | None, as_json: bool) -> None:
    """Check a robot part by part, with a remedy for each fault.

    The arm strokes for a few seconds, so stand the robot on the floor with room around it.
    """
    from concurrent.futures import ThreadPoolExecutor

    from inchbot.setup.diagnosis import diagnose
    from inchbot.transport.discovery import candidate_ports

    # With no board attached, the search for the one robot explains that.
    ports: Sequence[str | None] = (every and candidate_ports()) or [port]
    say("Checking." if no_motion else "Checking; the arm will move.")
    if len(ports) == 1:
        results = [list(diagnose(ports[0], not no_motion))]  # here, so that Ctrl-C stops it
    else:
        with ThreadPoolExecutor(32) as pool:
            results = list(pool.map(lambda each: list(diagnose(each, not no_motion)), ports))

    lines, checks = [], []
    for name, result in zip(ports, results, strict=True):
        failed = [check for check in result if not check.ok]
        if every:
            checks += [asdict(check) | {"port": name} for check in result]
            lines.append(f"{'FAIL' if failed else 'pass'}  {name or '-':<16} {result[0].reading}")
            lines += [f"      {check.name}: {check.advice}" for check in failed]
        else:
            checks += map(asdict, result)
            for check in result:
                notes = " ".join(filter(None, (check.reading, check.advice)))
                lines.append(f"{'pass' if check.ok else 'FAIL'}  {check.name:<17}{notes}".rstrip())
    ok = all(check.ok for result in results for check in result)
    options.show_result(as_json, {"ok": ok, "checks": checks}, "\n".join(lines))
    click.get_current_context().exit(0 if ok else 1)
