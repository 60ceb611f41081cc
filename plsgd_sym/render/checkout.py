"""Names a file as a code host does: from the top of its repository, wherever the command runs."""

import os
from pathlib import Path

from plsgd_sym.source.files import real_path, root_above


def in_checkout(path: str) -> str | None:
    """None if the file lies outside. Symlinks are resolved, since code scanning shows no result in one."""
    file = real_path(path)
    top = _top(file)
    return file.relative_to(top).as_posix() if file.is_relative_to(top) else None


def _top(file: Path) -> Path:
    named = os.environ.get("GITHUB_WORKSPACE")
    if not (named and file.is_relative_to(workspace := real_path(named))):
        return root_above()
    # actions/checkout may have put the repository in a subfolder. One inside that is a submodule.
    inside = (folder for folder in reversed(file.parents) if folder.is_relative_to(workspace))
    return next((folder for folder in inside if os.path.exists(folder / ".git")), workspace)
