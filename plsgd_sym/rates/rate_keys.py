"""What training code calls the step size."""

import re
from typing import Literal

from plsgd_sym.rates.configuration import ConfiguredValue

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[0-9]+")
_RATE = re.compile(r"\b(?:lrs?|l ?rates?|learn(?:ing)? ?rates?|step ?sizes?)\b")
_SCHEDULER = re.compile(r"sched|steplr", re.IGNORECASE)
# Beside the name of a rate: words that leave it the rate, and words that make it a count, a factor or a switch.
_SAME = frozenset(["0", "base", "init", "initial", "start", "max", "maximum", "peak", "default", "value"])
_LESSER = frozenset(["min", "minimum", "end", "final", "warmup"])
_OTHER = frozenset(
    """decay decays gamma step steps epoch epochs iter iters iterations milestones patience power drop cycle
    cycles period interval every freq policy type mode sched schedule scheduler ratio frac fraction pct
    factor log logging find finder""".split()  # noqa: SIM905
)


def rate_kind(entry: ConfiguredValue) -> Literal["rate", "perhaps", ""]:
    """`base_lr` is the step size, `lr_backbone` and `min_lr` perhaps, and `lr_decay` not."""
    # What one item of a list is depends on the list, which may be a schedule or the arguments of a call.
    if entry.key.rpartition(".")[2].isdecimal():
        return ""
    *sections, name = [part for part in entry.key.split(".") if not part.isdecimal() and part != "value"] or [""]
    words = _words(name)
    if not _RATE.search(words) and sections and _RATE.fullmatch(section := _words(sections[-1])):
        words = f"{section} {words}"
    # The `step_size` of a scheduler counts epochs.
    if not (rate := _RATE.search(words)) or (rate[0].startswith("step") and is_of_scheduler(entry)):
        return ""
    before, after = set(words[: rate.start()].split()), set(words[rate.end() :].split())
    is_switch = all(text.isalpha() or text in ("", "~") for text in entry.texts)
    if (before or after) and (is_switch or _OTHER & (before | after) or "warmup" in after):
        return ""
    return "rate" if after <= _SAME and not before & _LESSER else "perhaps"


def is_of_scheduler(entry: ConfiguredValue) -> bool:
    return _SCHEDULER.search(entry.key.rpartition(".")[0]) is not None


def _words(name: str) -> str:
    """`learningRate`, `LEARNING_RATE` and `--learning-rate` are all `learning rate`."""
    return " ".join(_WORD.findall(name)).lower()
