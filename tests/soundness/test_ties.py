"""Whatever a hypothesis ties to a draw is random, and is known no sooner than that draw. Each claim here is false."""

import tomllib
from pathlib import Path

import pytest

from plsgd_sym.engine.pipeline import check_document

CASES = tomllib.loads(Path(__file__).with_name("ties.toml").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", CASES)
def test_a_tied_symbol_is_not_taken_to_be_known(tmp_path, name):
    lines = [*(f"% plsgd: {x}" for x in CASES[name]["directives"]), rf"\[ {CASES[name]['false']} \]"]
    (path := tmp_path / "proof.tex").write_text("\n".join(lines), encoding="utf-8")
    result = check_document(path, repair=False)
    assert not result.reading.problems
    assert result.claims[-1].verdict in ("open", "refuted")
