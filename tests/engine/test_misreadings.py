"""False claims that the kernel would rightly prove from a hypothesis that the document does not state."""

import tomllib
from pathlib import Path

import pytest

CASES = tomllib.loads(Path(__file__).with_name("misreadings.toml").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", CASES)
def test_it_is_not_proved(check, name):
    case = CASES[name]
    checked = check(case["text"], repair=False)
    claims = checked.claims
    *_, claim = (x for x in claims if x.line == case.get("line", claims[-1].line))
    assert claim.verdict in ("open", "conditional", "refuted", "unread")
    assert ("bad-directive" in checked.codes) == case.get("refused", False)
