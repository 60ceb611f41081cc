"""Settings, from `plsgd.toml` or the `[tool.plsgd]` table of `pyproject.toml`."""

import tomllib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from plsgd_sym.errors import InputError
from plsgd_sym.options import Options
from plsgd_sym.source.files import project_root, real_path, shortest

FORMATS = ("text", "json", "sarif", "github")
ENGINES = ("auto", "latex", "typst")
_KEYS = ("paths", "exclude", "context", "macros", "root", "allow-open", "lock", "format", "jobs", "engine", "keys")


@dataclass(frozen=True)
class Settings:
    # Where they were read; patterns in `exclude` are relative to its folder.
    file: Path | None = None
    paths: tuple[Path, ...] = ()
    exclude: tuple[str, ...] = ()
    context: Path | None = None
    macros: tuple[Path, ...] = ()
    root: Path | None = None
    allow_open: bool = False
    lock: Path | None = None
    format: str = "text"
    jobs: int | None = None
    engine: str = "auto"
    # Each is `NAME=dotted.key`: where `constants --from` finds a parameter.
    keys: tuple[str, ...] = ()

    def options(self, context: Path | None = None, macros: Sequence[Path] = (), root: Path | None = None) -> Options:
        """How to read a document. The arguments win over the settings; macro files add up."""
        return Options(context or self.context, (*self.macros, *macros), root or self.root)


def report_kinds(names: Sequence[str]) -> list[str]:
    kinds = list(dict.fromkeys(name.strip().lower() for name in names))
    if not kinds or not set(kinds) <= {"pdf", "tex", "html", "sympy"}:
        raise ValueError(f"expected some of pdf,tex,html,sympy, not {','.join(names)!r}")
    return kinds


def nearest(folder: Path, on_access: Callable[[Path], None] | None = None) -> Settings:
    """The settings in the folder or the closest one above it in its git repository; the defaults if there are none."""
    for file in _candidates(real_path(folder)):
        if on_access:
            on_access(file)
        if file.is_file() and (table := _table(file)) is not None:
            return _Table(file, table).settings()
    return Settings()


def _candidates(folder: Path) -> Iterator[Path]:
    for above in (folder, *folder.parents):
        yield from (above / "plsgd.toml", above / "pyproject.toml")
        if (above / ".git").exists():
            return


def read(file: Path) -> Settings:
    if (table := _table(file)) is None:
        raise InputError(f"{file}: there is no [tool.plsgd] table")
    return _Table(file.resolve(), table).settings()


def _table(file: Path) -> object:
    try:
        data = tomllib.loads(file.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise InputError(f"{shortest(file)}: {error.strerror}") from error
    except (ValueError, RecursionError) as error:
        raise InputError(f"{shortest(file)}: not valid TOML: {error}") from error
    tool = data.get("tool")
    nested = tool.get("plsgd") if isinstance(tool, dict) else None
    # A plsgd.toml may hold the table as it was copied from a pyproject.toml.
    return nested if file.name == "pyproject.toml" or (nested is not None and len(data) == 1) else data


class _Table:
    def __init__(self, file: Path, table: object) -> None:
        self.file = file
        if not isinstance(table, dict):
            raise self.error("tool.plsgd must be a table")
        self.table: dict[str, Any] = table

    def error(self, message: str) -> InputError:
        return InputError(f"{shortest(self.file)}: {message}")

    def settings(self) -> Settings:
        for key in self.table:
            if key not in _KEYS:
                close = get_close_matches(key.lower(), _KEYS, 1)
                hint = f"did you mean `{close[0]}`?" if close else f"the settings are {', '.join(_KEYS)}"
                raise self.error(f"unknown setting `{key}`; {hint}")
        jobs = self.value("jobs", int, "a whole number")
        if jobs is not None and jobs < 1:
            raise self.error("`jobs` must be at least 1")
        keys = self.value("keys", dict, "a table") or {}
        if not all(isinstance(dotted, str) for dotted in keys.values()):
            raise self.error('`keys` must give a dotted key for each name, as in eta = "optimizer.lr"')
        return Settings(
            file=self.file,
            paths=self.paths("paths"),
            exclude=self.strings("exclude"),
            context=self.path("context"),
            macros=self.paths("macros"),
            root=self.path("root"),
            allow_open=bool(self.value("allow-open", bool, "true or false")),
            lock=self.path("lock"),
            format=self.choice("format", FORMATS),
            jobs=jobs,
            engine=self.choice("engine", ENGINES),
            keys=tuple(f"{name}={dotted}" for name, dotted in keys.items()),
        )

    def value(self, key: str, kind: type, described: str) -> Any:
        if key in self.table and type(self.table[key]) is not kind:
            raise self.error(f"`{key}` must be {described}")
        return self.table.get(key)

    def choice(self, key: str, choices: Sequence[str]) -> str:
        chosen: str = self.table.get(key, choices[0])
        if chosen not in choices:
            raise self.error(f"`{key}` must be one of {', '.join(choices)}")
        return chosen

    def strings(self, key: str) -> tuple[str, ...]:
        found = self.value(key, list, "a list of strings") or []
        if not all(isinstance(entry, str) for entry in found):
            raise self.error(f"`{key}` must be a list of strings")
        return tuple(found)

    def path(self, key: str) -> Path | None:
        written = self.value(key, str, "a path, in quotes")
        return None if written is None else self.inside(key, written)

    def paths(self, key: str) -> tuple[Path, ...]:
        return tuple(self.inside(key, written) for written in self.strings(key))

    def inside(self, key: str, written: str) -> Path:
        """Settings come with other people's documents, so they cannot open the way to files outside the project."""
        top = project_root(self.file)
        if "\0" in written or not (path := real_path(self.file.parent / written)).is_relative_to(top):
            raise self.error(f"`{key}` names {written}, which is outside the project {top}")
        return shortest(path)
