"""One step of undo: copies of the files that were last replaced."""

from inchbot_firmware.persistence.storage import Storage

PREFIX = "undo-"


def kept(storage: Storage) -> list[str]:
    return [name[len(PREFIX) :] for name in storage.names() if name.startswith(PREFIX)]


def keep(storage: Storage, names: list[str], same_step: bool = False) -> None:
    """Call before replacing these files. In the same step, older copies stay."""
    for name in () if same_step else kept(storage):
        storage.remove(PREFIX + name)
    for name in names:
        if name not in kept(storage):
            storage.copy(name, PREFIX + name)


def swap(storage: Storage) -> None:
    """Bring the copies back, and keep what they replace, so that this can be undone too."""
    for name in kept(storage):
        storage.copy(name, "swap")
        storage.rename(PREFIX + name, name)
        storage.rename("swap", PREFIX + name)
