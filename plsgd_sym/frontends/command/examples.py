"""copy the library of checked derivations into a folder

A file of yours with the same name is never overwritten.
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from plsgd_sym.frontends.command.console import Console


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help="where to put them; it is created if need be")


def run(arguments: Namespace, console: Console) -> int:
    from plsgd_sym.files import create_all
    from plsgd_sym.resources import folder
    from plsgd_sym.source.files import root_above

    library = folder("derivations")
    copies = {
        arguments.folder / file.relative_to(library): file.read_bytes()
        for file in sorted(library.rglob("*"))
        if file.is_file()
    }
    create_all(copies, arguments.folder, [root_above()])
    for copy in copies:
        console.say(str(copy))
    console.say(f"try `plsgd check {arguments.folder / 'pl_sgd_as_printed.tex'}`, and then pl_sgd.tex beside it")
    return 0
