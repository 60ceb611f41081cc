r"""beamer's `\only`, which gives a formula a different text on each slide."""

import re

from plsgd_sym.source import limits
from plsgd_sym.source.stream import Stream
from plsgd_sym.source.view import Token, text_of

_RANGE = re.compile(r"(\d{0,4})(-?)(\d{0,4})")


def last_slide(tokens: list[Token]) -> list[Token]:
    """The formula as the last slide that it names shows it."""
    if not any(token.text == r"\only" for token in tokens):
        return tokens
    specifications = re.findall(r"\\only\s*<([^<>]*)>", text_of(tokens))
    slide = max((int(number) for text in specifications for number in re.findall(r"\d{1,4}", text)), default=1)
    stream, shown = Stream(tokens), []
    while token := stream.take():
        if token.text != r"\only" or stream.work > limits.EXPANSION_WORK:
            shown.append(token)
            continue
        specification, content = text_of(stream.between("<", ">") or ()), stream.argument() or []
        if any(_covers(part.strip(), slide) for part in specification.split(",")):
            stream.push(content)
    return shown


def _covers(part: str, slide: int) -> bool:
    match = _RANGE.fullmatch(part)
    if not match or not part:
        return True
    first, dash, last = match.groups()
    return int(first or 1) <= slide <= int(last or slide) if dash else int(first) == slide
