"""What authors leave out of a term: the step of a fresh draw, the draw of a random map, an argument."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import cast

from plsgd_sym.notation.tokens import Kind, Scripted, split
from plsgd_sym.notation.vocabulary import Usage
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.habits import found
from plsgd_sym.terms.names import as_word, core, spell, word_label
from plsgd_sym.terms.tree import Expr, Fn, N, Node, Sort, Var
from plsgd_sym.terms.walk import bound_by, children, free, map_children, plus, symbol, symbols, without_spans


def draw_of(name: str) -> str:
    """The name for what picks the value of a random map, or the members of a batch."""
    return spell(r"\xi", 0, word_label("of" + core(name).lstrip("\\")), "" if "'" not in name else "+")


def rank_of(value: Var) -> Var:
    """The draw behind one whose values may be negative."""
    marks = "" if value.name == core(value.name) else as_word(value.name)
    return replace(value, name=spell(core(value.name), 0, word_label("rank" + marks)), sort=Sort.NATURAL, span=None)


def has_hidden_draw(fn: Fn) -> bool:
    return bool(fn.index) and isinstance(draw := fn.index[-1], Var) and draw.name == draw_of(fn.name)


def elided(node: N) -> N:
    """As its author would write it: without the draws of random maps."""
    if isinstance(node, Fn) and has_hidden_draw(node):
        return cast(N, replace(node, index=node.index[:-1], separators=""))
    rebuilt: N = map_children(node, elided)
    return rebuilt


def note_random_map(usage: Usage, atom: Scripted) -> None:
    scripts = (item for x in (atom.sub, atom.sup) if x for item in split(x, Kind.COMMA))
    usage.random_maps[atom.value] = sum(not any(x.value in usage.steps for x in item) for item in scripts)
    usage.raised.add(atom.value)
    for known in (usage.maps, usage.called):
        known.update((atom.value, count) for count in range(3))
    usage.samples.update((draw_of(atom.value), count) for count in range(3))


class Elisions:
    """Of one formula, whose trees are drafts."""

    def __init__(self, trees: Sequence[Node], usage: Usage, is_loose: bool) -> None:
        self._usage = usage
        terms = (x for x in found(Var, *trees) if x.index) if usage.drawn_each_step or usage.random_maps else ()
        steps = Counter(form[0] for x in terms if (form := self._stepped(x.index[0])))
        # A map that the formula takes at only one point may stand without it.
        calls = [x for kind in (t.Apply, t.MapApply) for x in found(kind, *trees)] if is_loose else []
        bare = {symbol(x) for x in found(Var, *trees)} if calls else set()
        taken = {symbol(x.fn): x for x in calls if symbol(x.fn) in bare and not x.fn.index}  # type: ignore[attr-defined]
        self._calls = {key: x for key, x in taken.items() if all(y == x for y in calls if symbol(y.fn) == key)}  # type: ignore[attr-defined]
        self._step = next((Var(name, Sort.NATURAL) for name, _ in steps.most_common(1)), None)

    def restored(self, node: N, bound: frozenset[str] = frozenset()) -> N:
        """Spans are kept."""
        if not self._usage.drawn_each_step and not self._usage.random_maps and not self._calls:
            return node
        if isinstance(node, Var) and (call := self._calls.get(symbol(node))):
            return replace(without_spans(call), span=node.span)  # type: ignore[return-value]
        inside = bound | {var.name for var in bound_by(node)}
        rebuilt = map_children(node, lambda child: self.restored(child, inside))
        made: Node = rebuilt if rebuilt is node else replace(rebuilt, span=node.span)
        if isinstance(made, Var) and self._step and self._lacks_its_step(made, bound):
            made = replace(made, index=(self._step, *made.index))
        elif isinstance(made, t.Apply | t.MapApply) and made.fn.name in self._usage.random_maps:
            made = t.MapApply(self._with_draw(made.fn, made.arg), made.arg, span=made.span)
        return made  # type: ignore[return-value]

    def _lacks_its_step(self, draw: Var, bound: frozenset[str]) -> bool:
        is_free = bool(draw.index) or draw.name not in bound
        return is_free and symbol(draw) in self._usage.drawn_each_step and not any(map(self._stepped, draw.index))

    def _stepped(self, index: Expr) -> tuple[str, int] | None:
        """As `k + 1` is."""
        letter, *rest = children(index) if isinstance(index, t.Add | t.Sub) else [index]
        if not isinstance(letter, Var) or letter.index or letter.name not in self._usage.steps:
            return None
        shift = next((int(x.value) for x in rest if isinstance(x, t.Num)), 0)
        return letter.name, -shift if isinstance(index, t.Sub) else shift

    def _with_draw(self, fn: Fn, argument: Expr) -> Fn:
        """Its step is the map's own, or else lies as far behind the argument as in the first use of the map.

        If neither has one, it is the step of the formula.
        """
        usage, terms = self._usage, sorted(free(argument), key=repr)
        own = [form for index in fn.index if (form := self._stepped(index))]
        latest = max((form for x in terms for index in x.index if (form := self._stepped(index))), default=None)
        members = [index for index in fn.index if not self._stepped(index)]
        others = (x for term in terms for x in term.index if isinstance(x, Var) and not self._stepped(x))
        workers = list(
            dict.fromkeys([*members, *(x for x in others if symbol(x) in symbols(argument) and not x.index)])
        )
        index: tuple[Expr, ...] = ()
        if step := own[0] if own else latest:
            lead = 0 if own else usage.map_leads.setdefault(fn.name, step[1])
            is_apart = usage.speaks_of_independence or fn.name in usage.drawn_apart
            index = (plus(Var(step[0], Sort.NATURAL), step[1] - lead), *workers[:is_apart])
        elif self._step:
            index = (self._step,)
        elif numbered := [int(x.index[0].value) for x in terms if x.index and isinstance(x.index[0], t.Num)]:
            index = (t.number(max(max(numbered) - usage.map_leads.get(fn.name, 0), 0)),)
        draw = Var(draw_of(fn.name), Sort.VECTOR, index)
        # `Q_i` is the Q of the text at worker i, unless nothing else would then tell it from `Q_j`.
        is_told_apart = all(x in index or (free(x) and free(x) <= free(argument)) for x in members)
        kept = members[: usage.random_maps[fn.name]] if is_told_apart else members
        return Fn(fn.name, (*kept, draw), separators=";")
