"""From a checked document to its constants."""

from plsgd_sym.constants.model import Constants
from plsgd_sym.result import Result


def derive(result: Result) -> Constants:
    return Constants(result.path)
