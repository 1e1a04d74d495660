"""The `inchbot` program. Each module in a folder of `commands` is the command of that name."""

import importlib
import io
import json
import pkgutil
import sys
from functools import cache
from typing import Any

import click

from inchbot.cli import commands
from inchbot_firmware import VERSION
from inchbot_protocol.errors import InchbotError

# Top-level module of each optional dependency, and the extra that installs it.
EXTRAS = {
    "esptool": "esp32",
    "gymnasium": "gym",
    "mujoco": "mujoco",
    "sklearn": "neural",
}


@cache
def command_modules() -> dict[str, str]:
    """Each command's name, and the module that defines it."""
    modules = pkgutil.walk_packages(commands.__path__, f"{commands.__name__}.")
    return {module.name.rpartition(".")[2]: module.name for module in modules if not module.ispkg}


class Commands(click.Group):
    """Imports a command when it is asked for, and turns expected failures into one line."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(command_modules())

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        module = command_modules().get(cmd_name)
        if module is None:
            return None
        command: click.Command = getattr(importlib.import_module(module), cmd_name)
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        """click would keep only the last of two files given to one option."""
        name, command, rest = super().resolve_command(ctx, args)
        words = [word.partition("=")[0] for word in rest]
        for option in command.params if command else ():
            once = isinstance(option.type, click.Path) and not option.multiple
            if once and option.opts[0].startswith("-") and sum(map(words.count, option.opts)) > 1:
                raise click.UsageError(f"{option.opts[-1]} takes one file. Give it only once.")
        return name, command, rest

    def invoke(self, ctx: click.Context) -> Any:
        as_json = "--json" in ctx.args
        try:
            return self._invoke_explaining(ctx)
        except (click.ClickException, click.Abort, KeyboardInterrupt) as error:
            if as_json and not ctx.meta.get("answered"):
                known = error.format_message() if isinstance(error, click.ClickException) else ""
                click.echo(json.dumps({"error": known or "Aborted."}))
            raise

    def _invoke_explaining(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except InchbotError as error:
            raise click.ClickException(str(error)) from error
        except BrokenPipeError:
            raise  # click ends quietly on it
        except OSError as error:
            subject = f"Cannot use {error.filename}: " if error.filename else ""
            raise click.ClickException(
                f"{subject}{error.strerror or error}. Check the path, its permissions "
                "and the free space."
            ) from error
        except ModuleNotFoundError as error:
            extra = EXTRAS.get((error.name or "").partition(".")[0])
            if extra is None:
                raise
            raise click.ClickException(
                f"This needs the '{extra}' extra. In the inchbot folder, run: "
                f'pip install ".[{extra}]"  (or: uv tool install --force ".[{extra}]")'
            ) from error


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(VERSION)
def main() -> None:
    """A two-servo robot that teaches itself to crawl. Start with `inchbot demo`."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # a legacy console has no arrows or Greek
