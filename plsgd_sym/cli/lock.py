"""pin each theorem's hypotheses and constants in a lock file

`plsgd check --lock FILE` then fails when one of them changes, even to something that is still true.
"""

from argparse import ArgumentParser, Namespace
from collections import defaultdict
from pathlib import Path

from plsgd_sym.cli.console import Console
from plsgd_sym.cli.inputs import Inputs, add_documents


def configure(parser: ArgumentParser) -> None:
    add_documents(parser)
    about = "the file to write (default: the `lock` setting, else plsgd.lock)"
    parser.add_argument("--lock", type=Path, metavar="FILE", help=about)


def run(arguments: Namespace, console: Console) -> int:
    from plsgd_sym.output.words import plural, summary
    from plsgd_sym.rates.lock import write_lock

    inputs = Inputs(arguments)
    by_file = defaultdict(list)
    for path in inputs.documents():
        result = inputs.check(path, console.progress)
        by_file[arguments.lock or inputs.settings_in(path.parent).lock or Path("plsgd.lock")].append(result)
        console.say(f"{path}: {summary(result)}")
    for file, results in by_file.items():
        write_lock(results, file)
        console.say(f"pinned {plural(len(results), 'document')} in {file}")
    return 0
