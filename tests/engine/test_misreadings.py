"""False claims that the kernel would rightly prove from a hypothesis that the document does not state."""

import tomllib
from pathlib import Path

import pytest

CASES = tomllib.loads(Path(__file__).with_name("misreadings.toml").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", CASES)
def test_no_wrong_verdict(check, name):
    case = CASES[name]
    checked = check(case["text"], case.get("file", "proof.tex"), repair=False)
    claims = checked.claims
    *_, claim = (x for x in claims if x.line == case.get("line", claims[-1].line))
    undecided = () if case.get("proved") else ("open", "conditional", "unread")
    is_true = case.get("holds") or case.get("proved")
    assert claim.verdict in (*undecided, "proved" if is_true else "refuted")
    assert not (is_true and any(x.claim is claim.claim for x in checked.accusations))
    assert ("bad-directive" in checked.codes) == case.get("refused", False)


def test_a_proof_by_contradiction_in_words_is_not_refuted(check):
    checked = check(r"""
        %: let $u, v$ be vectors
        \begin{proof} Suppose the claim fails. Then \[ \langle u, v\rangle > \|u\|\|v\|. \] \end{proof}
    """)
    assert checked.verdicts == ["open"]


@pytest.mark.parametrize(
    "text",
    [
        r"\[ D = \max_{x} \{ \} \]",
        r"\[ x \in \partial f() \]",
        r"%: let $x_{k+1} = \arg\min_x \left\{ \right\}$",
        r"%: assume $Q(Q(x)) = Q(A)$",
    ],
)
def test_what_is_half_typed_does_not_stop_the_check(check, text):
    checked = check(f"%: let $A$ be a matrix\n%: let $x$ be a vector\n{text}\n$\\|x\\|^2 \\ge 0$\n")
    assert checked.verdicts[-1] == "proved"


def test_a_missing_independence_of_the_workers_is_no_slip(check):
    checked = check(r"""
        Let $\mathbb{E}_k[g_k^i] = \nabla f(x_k)$ and $\mathbb{E}_k\|g_k^i - \nabla f(x_k)\|^2 \le \sigma^2$. Then
        \[ \mathbb{E}_k\Big\|\frac1n\sum_{i=1}^n g_k^i - \nabla f(x_k)\Big\|^2 \le \frac{\sigma^2}{n}. \]
    """)
    assert checked.verdicts[-1] == "open"
    assert "does-not-follow" not in checked.codes


def test_an_undeclared_exponent_of_a_true_claim_is_no_mix_up(check):
    checked = check(r"""
        %: assume $\kappa \ge 1$
        %: let $\tau = 1/\sqrt{\kappa}$
        \[ (1-\tau)^k \le \exp(-k/\sqrt\kappa) \]
    """)
    assert checked.codes == ["undeclared-symbol"]


def test_a_stray_letter_that_a_refuted_claim_has_too_is_a_mix_up(check):
    checked = check(r"""
        %: let $\eta$ be a positive real
        %: let $u, v$ be vectors
        \[ \|u\|^2/\eta - 2\langle u, v\rangle + \eta\|v\|^2 = \|u/\sqrt{\mu} - \sqrt{\mu} v\|^2 \]
        Then use $\|u/\sqrt{\mu} - \sqrt{\mu} v\|^2 \ge 0$.
    """)
    assert [x for x in checked.codes if x != "undeclared-symbol"] == ["symbol-mixup"] * 2
