"""One step of undo: copies of the files that were last replaced."""

from inchbot_firmware.persistence.storage import Storage

_REDO = "redo-"


class Undo:
    def __init__(self, storage: Storage, prefix: str) -> None:
        self._storage, self.prefix = storage, prefix
        self._marks = (prefix[:-1] + ".restoring", prefix[:-1] + ".keeping")

    def kept(self, prefix: str = "") -> list[str]:
        prefix = prefix or self.prefix
        return [name[len(prefix) :] for name in self._storage.names() if name.startswith(prefix)]

    def keep(self, names: list[str], same_step: bool = False) -> None:
        """Call before replacing these files. In the same step, older copies stay."""
        for name in () if same_step else self.kept():
            self._storage.remove(self.prefix + name)
        for name in names:
            if name not in self.kept():
                self._storage.copy(name, self.prefix + name)

    def swap(self) -> None:
        """Bring the copies back, and keep what they replace, so that this can be undone too."""
        for name in self.kept(_REDO):
            self._storage.remove(_REDO + name)
        for name in self.kept():
            self._storage.copy(name, _REDO + name)
        self._storage.save(self._marks[0], [])
        self.finish_swap()

    def finish_swap(self) -> None:
        """Call at power-on too: a mark says how far a swap had got."""
        storage, (restoring, keeping) = self._storage, self._marks
        if storage.has(restoring):
            for name in self.kept():
                storage.rename(self.prefix + name, name)
            storage.rename(restoring, keeping)
        if storage.has(keeping):
            for name in self.kept(_REDO):
                storage.rename(_REDO + name, self.prefix + name)
            storage.remove(keeping)
