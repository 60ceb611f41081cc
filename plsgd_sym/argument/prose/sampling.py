"""What words say of how a method draws, which the parser must know before it reads any formula."""

import re
from collections.abc import Iterable, Mapping

from plsgd_sym.argument.prose.outline import Outline
from plsgd_sym.argument.prose.sentences import Sentence
from plsgd_sym.notation.elisions import draw_of
from plsgd_sym.notation.formulas import Cut
from plsgd_sym.notation.scripts import resolve
from plsgd_sym.notation.tokens import Kind, Scripted, walk
from plsgd_sym.notation.vocabulary import Vocabulary

_VERBS = r"(?:draw|sampl|pick|choos|chos|select|выб[еи]р)\w*"
_DRAWN = re.compile(
    rf"(?<!each )(?<!every )(?<!all )\b{_VERBS}(?: § (?=\w+s §))?(?:(?!\b(?:on|at|of|for|by|"
    rf"from)\b)[^§.,]){{0,40}}(§)|(§)(?: is| are|"
    rf",)[^§.,]{{0,25}}\b(?:{_VERBS}(?<=[dn])|uniform(?:ly)?|i\.i\.d)\b|(§) (?:{_VERBS}(?<=[dn])|uniformly)\b"
)
_ORDINAL = re.compile(r"[- ]*(?:th|го|й|м)\b")
_AT_RANDOM = re.compile(r"random|uniform|independent|i\.i\.d|\bdraw|\bsampl|случайн|равномерн")
_RANDOM_START = re.compile(
    r"(?:random(?:ly)?|случайн\w+) (?:initial|start|point|vector|нача|иниц|точк)\w* (?:\w+ ){0,2}(§)|"
    r"initiali[sz]\w* (§) (?:at )?random|"
    r"(§) (?:be|is) (?:a random|random|drawn|sampled|(?:chosen|picked|initiali[sz]ed) (?:\w+ ){0,2}random)"
)
_INDEPENDENT = re.compile(r"independen|i\.i\.d|\biid\b|независим")
_WITHOUT_REPLACEMENT = re.compile(r"without replacement|без возвращения")
_WITH_REPLACEMENT = re.compile(r"with replacement|independen|i\.i\.d|\biid\b|с возвращением|независим")


def note_sampling(outline: Outline, cuts: Mapping[int, Cut], vocabulary: Vocabulary) -> None:
    usage, sentences = vocabulary.usage, [passage.sentence for passage in outline.passages]
    usage.speaks_of_independence = any(_INDEPENDENT.search(x.text) for x in sentences)
    is_exhaustive = usage.draws_without_replacement = any(_WITHOUT_REPLACEMENT.search(x.text) for x in sentences)
    counts = {x.value for total in usage.ranges.values() for x in total.sup or ()}
    for sentence in (x for x in sentences if x.spots):
        for atom in _said_of(sentence, cuts, _RANDOM_START.finditer(sentence.text)):
            named = resolve(atom, vocabulary, {})
            first = [x.value for x in next(iter(named.index), ())]
            if first in (["0"], ["1"]) and named.symbol not in usage.samples and named.symbol not in usage.indices:
                usage.random_starts[named.symbol] = int(first[0])
        for atom in _drawn(sentence, cuts):
            named = resolve(atom, vocabulary, {})
            is_index = named.symbol in usage.samples or not usage.indices.isdisjoint([named.symbol, (named.name, 0)])
            if named.name in usage.summed_over and _WITH_REPLACEMENT.search(sentence.text) and not is_exhaustive:
                usage.batches[named.name] = usage.summed_over[named.name]
                usage.drawn_each_step.add((draw_of(named.name), 1))
            elif is_index and named.name not in usage.steps | counts:
                is_stepped = any(x.value in usage.steps for x in walk([atom]))
                usage.drawn_each_step.update([named.symbol] * (not is_stepped))


def _drawn(sentence: Sentence, cuts: Mapping[int, Cut]) -> list[Scripted]:
    return _said_of(sentence, cuts, _DRAWN.finditer(sentence.text) if _AT_RANDOM.search(sentence.text) else ())


def _said_of(sentence: Sentence, cuts: Mapping[int, Cut], matches: Iterable[re.Match[str]]) -> list[Scripted]:
    """The letters that those words are about, and those that are given a distribution."""
    offsets = {match.start(match.lastindex or 1) for match in matches}
    offsets = {x for x in offsets if not _ORDINAL.match(sentence.text, x + 1)}
    found: list[Scripted] = []
    for spot in sentence.spots:
        for chain in cuts[id(spot.formula)].chains[:1]:
            signs = [x.value for x in chain.signs]
            if (spot.offset in offsets and signs in ([], ["in"])) or signs == ["sim"]:
                found += (x for x in chain.sides[0].atoms[:1] if x.kind is Kind.NAME)
    return found
