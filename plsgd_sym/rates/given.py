"""The values that a user gives: on the command line, or in a training configuration."""

import json
import re
import tomllib
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

from plsgd_sym.errors import InputError
from plsgd_sym.syntax.names import GREEK

# What training code calls the step size.
STEP_SIZE_KEYS = ("lr", "learning_rate", "step_size", "stepsize")
LARGEST_FILE = 5_000_000
MOST_KEYS = 200_000

_DECIMAL = r"(?:\d[\d_]{0,100}\.?\d{0,100}|\.\d{1,100})(?:[eE][+-]?\d{1,2})?"
_NUMBER = re.compile(rf"([+-]?{_DECIMAL})(?:\s*/\s*({_DECIMAL}))?")
_GREEK_NAMES = str.maketrans({letter: name for name, letter in GREEK.items()})


@dataclass(frozen=True)
class Value:
    number: Fraction
    # "--set", or the file and the key.
    origin: str


@dataclass(frozen=True)
class Given:
    sets: tuple[tuple[str, Fraction], ...] = ()
    # For each file, its entries by dotted key.
    files: tuple[tuple[Path, Mapping[str, object]], ...] = ()
    keys: tuple[tuple[str, str], ...] = ()

    def values(
        self, names: Sequence[str], step_size: str | None = None, typed_only: Sequence[str] = ()
    ) -> dict[str, Value]:
        """By the name that the document has for each. `--set` overrides the files, and a later file an earlier."""
        keys = {_known(name, [*names, *typed_only]): key for name, key in self.keys}
        chosen: dict[str, Value] = {}
        for name, number in self.sets:
            name = _known(name, [*names, *typed_only])
            if chosen.setdefault(name, Value(number, "--set")).number != number:
                raise InputError(f"{name} is set twice, to {chosen[name].number} and to {number}")
        for name, key in keys.items():
            if not any(key in entries for _, entries in self.files):
                raise InputError(f"{' and '.join(str(path) for path, _ in self.files)}: no key {key} for {name}")
        found: dict[str, Value] = {}
        for path, entries in self.files:
            unmapped = {key: entry for key, entry in entries.items() if key not in keys.values()}
            wanted = [name for name in names if name not in keys and name not in chosen]
            here = {name: at for name in wanted if (at := _key_of(name, name == step_size, unmapped, path))}
            here |= {name: key for name, key in keys.items() if key in entries}
            for name, key in here.items():
                found[name] = Value(parse_number(str(entries[key]), f"{path}: {key}"), f"{key} in {path}")
        if self.files and not found:
            raise InputError(
                f"{self.files[-1][0]}: no key is named after a parameter ({', '.join(names)}); "
                "say where one is with --key NAME=KEY"
            )
        return found | chosen


def read_values(sets: Sequence[str], sources: Sequence[Path] = (), keys: Sequence[str] = ()) -> Given:
    if keys and not sources:
        raise InputError("--key needs a file to look in: add --from FILE")
    pairs = [_pair(text, "--set NAME=VALUE") for text in sets]
    return Given(
        tuple((name, parse_number(value, f"--set {name}")) for name, value in pairs),
        tuple((path, _entries(path)) for path in sources),
        tuple(_pair(text, "--key NAME=KEY") for text in keys),
    )


def parse_number(text: str, place: str) -> Fraction:
    """Exactly: `0.1` is a tenth."""
    try:
        if match := _NUMBER.fullmatch(text.strip().replace("−", "-")):
            return Fraction(match[1]) / Fraction(match[2] or 1)
    except (ValueError, ZeroDivisionError):
        pass
    raise InputError(f"{place}: {text[:60]!r} is not a number such as 0.1, 1/40 or 1e-3, with an exponent below 100")


def _pair(text: str, form: str) -> tuple[str, str]:
    name, _, value = (part.strip() for part in text.partition("="))
    if not (name and value):
        raise InputError(f"{text!r} is not of the form {form}")
    return name, value


def _spelt(name: str) -> str:
    name = unicodedata.normalize("NFKC", name.translate(_GREEK_NAMES)).translate(_GREEK_NAMES)
    return re.sub(r"\\(?:mathrm|text)|[\\{}$\s]", "", name)


def _known(typed: str, names: Sequence[str]) -> str:
    """`epsilon` stands for `varepsilon`, and `gamma` for `gamma_k`, where the document has only that."""
    spelt = _spelt(typed)
    if spelt in names:
        return spelt
    similar = [name for name in names if spelt.removeprefix("var") in _short_forms(name)]
    if len(similar) == 1:
        return similar[0]
    known = f"the known ones are {', '.join(names)}" if names else "the document has none"
    raise InputError(f"there is no parameter {typed}; {known}")


def _short_forms(name: str) -> tuple[str, str]:
    name = name.removeprefix("var")
    return name, re.sub(r"_[a-z]$", "", name)


def _key_of(name: str, is_step_size: bool, entries: Mapping[str, object], path: Path) -> str | None:
    """The one key that ends in the name. A guess between several could pass a configuration that should fail."""
    endings = (name, *STEP_SIZE_KEYS) if is_step_size else (name,)
    keys = [key for key in entries if _spelt(key.rpartition(".")[2]) in endings]
    if len(keys) > 1:
        raise InputError(f"{path}: {name} could be {' or '.join(keys[:6])}; choose one, as in --key {name}={keys[0]}")
    return keys[0] if keys else None


def _entries(path: Path) -> dict[str, object]:
    readers = {".yaml": _yaml, ".yml": _yaml, ".toml": _toml, ".json": _json}
    if path.suffix.lower() not in readers:
        raise InputError(f"{path}: values are read from {', '.join(readers)} files")
    try:
        if path.stat().st_size > LARGEST_FILE:
            raise ValueError(f"it is larger than {LARGEST_FILE:,} bytes")
        entries: dict[str, object] = {}
        for count, (key, entry) in enumerate(_flattened(readers[path.suffix.lower()](path.read_bytes()), "")):
            if count > MOST_KEYS:
                raise ValueError(f"it has more than {MOST_KEYS:,} keys")
            if not isinstance(entry, dict | list):
                entries[key] = entry
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    except RecursionError as error:
        raise InputError(f"{path}: cannot be read: it is nested too deeply") from error
    except ValueError as error:
        raise InputError(f"{path}: cannot be read: {' '.join(str(error).split())}") from error
    return entries


def _flattened(data: object, key: str) -> Iterator[tuple[str, object]]:
    yield key, data
    for name, entry in data.items() if isinstance(data, dict) else enumerate(data) if isinstance(data, list) else ():
        yield from _flattened(entry, f"{key}.{name}" if key else str(name))


# Each reader leaves decimals as they were typed: as a float, 0.025 is a little more than 1/40.


def _json(content: bytes) -> object:
    return json.loads(content, parse_float=str)


def _toml(content: bytes) -> object:
    return tomllib.loads(content.decode("utf-8-sig"), parse_float=str)


def _yaml(content: bytes) -> object:
    import yaml

    class Loader(yaml.SafeLoader):
        pass

    Loader.add_constructor("tag:yaml.org,2002:float", lambda _, node: node.value)
    # Training code tags objects of its own, which are no parameters.
    Loader.add_multi_constructor("", lambda *_: None)
    try:
        return yaml.load(content, Loader)
    except yaml.YAMLError as error:
        raise ValueError(str(error)) from error
