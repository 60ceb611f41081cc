"""The usual steps with sums, series and norms are proved with no directive, and their false twins are not."""

import tomllib
from pathlib import Path

import pytest

from plsgd_sym.engine import pipeline
from plsgd_sym.engine.referee.doubts import Doubts
from plsgd_sym.engine.referee.settling import Referee


def each_of(name):
    cases = tomllib.loads(Path(__file__).with_name(name).read_text(encoding="utf-8"))["case"]
    return pytest.mark.parametrize("case", cases, ids=lambda case: case["name"])


each_case, each_habit, each_sequel = map(each_of, ("steps.toml", "habits.toml", "followed.toml"))


@pytest.fixture(autouse=True)
def first_look_only(monkeypatch):
    monkeypatch.setattr(Referee, "look_again", lambda referee: None)
    monkeypatch.setattr(pipeline, "note_omissions", lambda referee: None)
    monkeypatch.setattr(Doubts, "raise_all", lambda doubts: None)


def displayed(checked):
    return {claim.verdict for claim in checked.claims if claim.claim.formula.display}


def last_display(checked):
    shown = [claim for claim in checked.claims if claim.claim.formula.display]
    return {claim.verdict for claim in shown if claim.claim.formula is shown[-1].claim.formula}


@each_case
def test_a_usual_step_is_proved(check, case):
    assert displayed(check(case["text"], repair=False)) == {"proved"}


@each_case
def test_its_false_twin_stays_open(check, case):
    assert "open" in displayed(check(case["text"].replace(case["right"], case["wrong"], 1), repair=False))


@each_habit
def test_a_step_is_proved_in_its_setting(check, case):
    assert last_display(check(case["text"], repair=False)) == {"proved"}


@each_habit
def test_its_false_twin_is_not(check, case):
    assert displayed(check(case["text"].replace(case["right"], case["wrong"], 1), repair=False)) & {"open", "refuted"}


@each_sequel
def test_a_step_follows_from_the_lines_before_it(check, case):
    assert last_display(check(case["text"], repair=False)) == {"conditional"}


@each_sequel
def test_its_false_twin_does_not(check, case):
    assert last_display(check(case["text"].replace(case["right"], case["wrong"], 1), repair=False)) == {"open"}
