"""What the window remembers between launches."""

from pathlib import Path

from PySide6.QtCore import QSettings, QSize

RECENT_FILES = 8


class Preferences:
    def __init__(self) -> None:
        self._store = QSettings(
            QSettings.Format.IniFormat, QSettings.Scope.UserScope, "centroidlab", "window"
        )

    @property
    def folder(self) -> Path:
        """Where the preferences are kept."""
        return Path(self._store.fileName()).parent

    def text(self, name: str, default: str = "") -> str:
        return str(self._store.value(name, default))

    def size(self) -> QSize | None:
        value = self._store.value("size")
        return value if isinstance(value, QSize) and value.isValid() else None

    def put(self, name: str, value: str | QSize) -> None:
        self._store.setValue(name, value)

    @property
    def recent(self) -> list[Path]:
        return [Path(line) for line in self.text("recent").split("\n") if line]

    def add_recent(self, path: Path) -> None:
        paths = dict.fromkeys(map(str, [path.resolve(), *self.recent]))
        self.put("recent", "\n".join(list(paths)[:RECENT_FILES]))
