from pathlib import Path

import pytest

from plsgd_sym.argument.read import read
from plsgd_sym.options import Options
from plsgd_sym.repair.fingerprint import fingerprint
from plsgd_sym.repair.mutants import mutants
from plsgd_sym.repair.rereading import Rereader
from plsgd_sym.repair.spelling import Speller
from plsgd_sym.repair.wording import listed, wording
from plsgd_sym.result import Edit
from plsgd_sym.source.edit import patched
from plsgd_sym.source.load import load, load_text
from plsgd_sym.terms import tree as t
from plsgd_sym.terms.habits import relation
from plsgd_sym.terms.printer import plain
from plsgd_sym.terms.walk import is_vector, subtrees

PROOFS = Path(__file__).parents[1] / "cases" / "proofs"
HEAD = "% plsgd: let $a, b$ be reals\n% plsgd: let $u_k$ be a real sequence\n"


def statement(formula):
    return read(load_text(f"{HEAD}${formula}$")).claims[0].readings[0]


def test_fingerprints_see_through_algebra_and_nothing_else():
    assert fingerprint(statement(r"(a+b)^2 \le 1")) == fingerprint(statement(r"1 \ge b^2 + a(a + 2b)"))
    assert fingerprint(statement(r"(a+b)^2 \le 1")) != fingerprint(statement(r"(a+b)^2 \ge 1"))
    assert fingerprint(statement("u_{k+1} = a")) != fingerprint(statement("u_k + 1 = a"))


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("u_k = a", "u_{k+1} = a"),
        (r"\frac12 a = b", r"\frac1{2b} a = b"),
        ("2a = b", "2(a - b) = b"),
        ("1 - a = b", "1 - (a + b) = b"),
        (r"\tfrac{a}{2} = b", r"\tfrac{a}{2} = \tfrac{b}{2}"),
        (r"a \overset{(1)}{\leqslant} b", r"a \overset{(1)}{\geqslant} b"),
        ("(a+b)  b = 1", "(a+b)^2  b = 1"),
        (r"2\left(a + b\right) = 1", "2a = 1"),
        ("a +\n  b = 1", "a -\n  b = 1"),
    ],
)
def test_an_edit_is_written_as_an_author_would(before, after):
    [claim] = read(load_text(f"{HEAD}${before}$")).claims
    edits = Speller(claim.readings).edits(claim.readings[0], statement(after), claim.sign)
    assert list(patched(edits).values()) == [f"{HEAD}${after}$"]


@pytest.mark.parametrize("name", ["sgd-nonconvex.tex", "svrg-variance.md"])
def test_mutants_are_well_sorted_and_can_be_told(name):
    for claim in read(load(PROOFS / name)).claims[1::6]:
        found = mutants(claim.readings[0], claim.context)
        assert len({fingerprint(mutant) for _, mutant in found}) == len(found) > 10
        for change, mutant in found:
            assert plain(wording(change).headline)
            for node in subtrees(relation(mutant)):
                if isinstance(node, t.Add | t.Sub | t.Rel):
                    assert is_vector(node.left) == is_vector(node.right), mutant
                if isinstance(node, t.Inner):
                    assert is_vector(node.left) and is_vector(node.right), mutant


def test_an_edit_that_adds_a_line_or_a_claim_is_not_read_back(tmp_path):
    (path := tmp_path / "a.tex").write_text(f"{HEAD}$a = b$")
    reading = read(load(path))
    rereader, span = Rereader(path, Options(), {}, reading), reading.claims[0].readings[0].right.span
    assert rereader.after([Edit(span, "2b")]).claims[0].readings == (statement("a = 2b"),)
    assert rereader.after([Edit(span, "\nb")]) is None
    assert rereader.after([Edit(span, "b = a")]) is None


@pytest.mark.parametrize(("items", "text"), [("", ""), ("a", "a"), ("ab", "a and b"), ("abc", "a, b and c")])
def test_lists_in_words(items, text):
    assert "".join(listed([(item,) for item in items])) == text
