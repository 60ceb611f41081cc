"""How a document is to be read."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Options:
    # Read in place of the `NAME.plsgd` beside the document.
    context: Path | None = None
    macros: tuple[Path, ...] = ()
    # Includes are followed only inside it. By default the document's git root, else its folder.
    root: Path | None = None
