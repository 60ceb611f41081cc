"""Draws, geometries, matrices and classes, stated by directives and judged from end to end."""

import tomllib
from pathlib import Path

import pytest

from plsgd_sym.refuter.exact import requirements

SETTINGS = tomllib.loads((Path(__file__).parent / "stated.toml").read_text(encoding="utf-8"))


def document(directives, *claims):
    return "\n".join([*(f"%: {x}" for x in directives), *(rf"\[ {x} \]" for x in claims)]) + "\n"


@pytest.mark.parametrize("name", SETTINGS)
def test_what_follows_is_proved_and_what_does_not_is_refuted(check, name):
    setting = SETTINGS[name]
    checked = check(document(setting["directives"], setting["true"], setting["false"]), repair=False)
    assert "bad-directive" not in checked.codes
    assert checked.verdicts == ["proved", "refuted"]


def test_independence_is_not_taken_for_granted(check):
    setting = SETTINGS["independent workers"]
    directives = [x for x in setting["directives"] if "independent" not in x]
    assert check(document(directives, setting["true"]), repair=False).verdicts == ["refuted"]


def test_a_general_norm_ends_with_its_scope(check):
    setting = SETTINGS["any norm"]
    text = document(["begin", *setting["directives"], "end", "let $u, v$ be vectors"], setting["false"])
    assert check(text).verdicts == ["proved"]


def test_a_general_norm_is_that_of_the_classes_after_it(check):
    directives = [*SETTINGS["any norm"]["directives"], "assume $f$ is $L$-smooth"]
    claims = (rf"f(u + v) \le f(u) + \langle \nabla f(u), v \rangle + \frac{{L}}{{2}} \|v\|{x}^2" for x in ("", "_2"))
    in_the_norm, euclidean = check(document(directives, *claims), repair=False).verdicts
    assert in_the_norm == "proved" != euclidean


def test_a_class_with_no_formula_for_its_constant_may_be_defined_by_subgradients(check, monkeypatch):
    monkeypatch.delitem(requirements._QUALITIES, "strongly convex")
    checked = check(
        r"""
        %: assume $f$ is $\kappa$-strongly convex
        %: let $x, y$ be vectors
        $f(y) \ge f(x) + \langle \nabla f(x), y - x \rangle + \kappa \|y - x\|^2$
    """,
        repair=False,
    )
    assert checked.verdicts == ["refuted"]
