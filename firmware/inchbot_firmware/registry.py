"""Classes by name, each imported when it is first asked for: unused code takes no memory."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any


class _Registry:
    def __init__(self, package: str, paths: dict[str, str]) -> None:
        self._package, self._paths = package, paths

    def __iter__(self) -> "Iterator[str]":
        return iter(self._paths)

    def __contains__(self, name: str) -> bool:
        return name in self._paths

    def get(self, name: str) -> object:
        return self[name] if name in self._paths else None

    def __getitem__(self, name: str) -> object:
        module, kind = self._paths[name].split(":")
        return getattr(__import__(self._package + "." + module, None, None, [kind]), kind)


def registry(package: str, paths: dict[str, str]) -> "Any":
    """Each path is `module:Class`, within the package. The result reads like a dict."""
    return _Registry(package, paths)
