"""Putting texts together, each a tuple of words and formulas."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

Part = TypeVar("Part")


def joined(texts: Iterable[tuple[Part, ...]], separator: str = ", ") -> tuple[Part | str, ...]:
    parts: list[Part | str] = []
    for text in texts:
        parts += (separator, *text)
    return tuple(parts[1:])


def listed(texts: Sequence[tuple[Part, ...]], last: str = " and ") -> tuple[Part | str, ...]:
    """`a, b and c`."""
    return joined([joined(texts[:-1]), texts[-1]] if len(texts) > 1 else texts, last)
