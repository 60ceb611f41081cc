"""Finds the folders that ship with the package."""

from pathlib import Path
from typing import Literal


def folder(name: Literal["templates", "derivations"]) -> Path:
    """Inside the package in a wheel; beside it in a checkout, and so in an editable install."""
    package = Path(__file__).resolve().parent
    return package / name if (package / name).is_dir() else package.parent / name
