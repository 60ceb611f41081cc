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


@pytest.mark.parametrize(
    ("start", "is_sure"),
    [
        ("Let $x_0$ be a point.", True),
        ("Choose $x_0$, and starting from it draw $i_k$ at random.", True),
        ("Let $x_0$ be drawn at random.", False),
        (r"Take $x_0 \sim \mathcal{N}(0, I)$.", False),
        ("We initialise $x_0$ randomly.", False),
        ("The method runs from a random initial point $x_0$.", False),
    ],
)
def test_only_a_sure_start_is_its_own_mean(tmp_path, start, is_sure):
    method = r"Let $x_{k+1} = x_k - \gamma g_k$, where $\mathbb{E}_k[g_k] = \nabla f(x_k)$."
    (path := tmp_path / "proof.tex").write_text(rf"{start} {method} \[ \mathbb{{E}}[f(x_0)] = f(x_0) \]")
    assert (check_document(path, repair=False).claims[-1].verdict == "proved") == is_sure


@pytest.mark.parametrize(
    "false", [r"\sum_{j=-n}^{n} j^2 = n", r"\sum_{j=1-n}^{n-1} j^2 = 0", r"\sum_{j=k-n}^{n-k} j^2 = 0"]
)
def test_a_claim_is_not_narrowed_to_the_few_indices_at_which_its_range_is_natural(tmp_path, false):
    (path := tmp_path / "proof.tex").write_text(f"% plsgd: let $k, n$ be natural numbers\n\\[ {false} \\]")
    assert check_document(path, repair=False).claims[-1].verdict in ("open", "refuted")
