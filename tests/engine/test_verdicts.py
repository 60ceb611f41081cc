import pytest

from plsgd_sym.engine import judging
from plsgd_sym.engine.board import Board
from plsgd_sym.engine.tuning import MOST_LEMMAS
from plsgd_sym.terms.printer import plain

DESCENT = r"""
    %: assume $f$ is $L$-smooth
    %: assume $0 < \gamma \le 1/L$
    %: let $x_{k+1} = x_k - \gamma\nabla f(x_k)$
    \begin{theorem}
    \[ f(x_{k+1}) \le f(x_k) \]
    \end{theorem}
    \begin{proof}
    \begin{align}
      f(x_{k+1}) &\le f(x_k) - \gamma\left(1 - \frac{L\gamma}{2}\right)\|\nabla f(x_k)\|^2 \\
      &\le f(x_k) - \frac{\gamma}{2}\|\nabla f(x_k)\|^2
    \end{align}
    \end{proof}
"""
# True, and beyond the prover.
HARD = r"\exp(a) \ge 1 + a + a^2/2 + a^3/6"


def test_a_correct_document_never_asks_the_refuter(check, monkeypatch):
    monkeypatch.setattr(Board, "refuter", property(lambda _: pytest.fail("the refuter was asked")))
    checked = check(DESCENT)
    assert checked.verdicts == ["proved"] * 3
    assert checked.result.exit_status() == 0


def test_a_theorem_is_checked_after_its_proof(check):
    theorem, *proof = check(DESCENT).claims
    assert theorem.depends_on
    assert all(theorem.claim not in step.depends_on for step in proof)


def test_progress_counts_every_claim(check):
    seen = []
    check(DESCENT, progress=lambda done, total: seen.append((done, total)))
    assert seen == [(1, 3), (2, 3), (3, 3)]


def test_the_number_of_lemmas_does_not_grow_with_the_document(check, monkeypatch):
    offered, prove = [], judging.prove

    def counting(statement, context, lemmas=(), *rest):
        offered.append(len(lemmas))
        return prove(statement, context, lemmas, *rest)

    monkeypatch.setattr(judging, "prove", counting)
    claims = "\n".join(rf"\[ (a + {n})^2 = a^2 + {2 * n}a + {n * n} \]" for n in range(1, 70))
    assert set(check("%: let $a$ be a real\n" + claims).verdicts) == {"proved"}
    assert len(offered) == 69
    assert 0 < max(offered) <= MOST_LEMMAS


def test_a_claim_that_follows_from_an_open_one_is_conditional(check):
    checked = check(f"%: let $a$ be a real\n$${HARD}$$\n$$6\\exp(a) \\ge 6 + 6a + 3a^2 + a^3$$")
    assert checked.verdicts == ["open", "conditional"]
    assert checked.claims[1].depends_on == (checked.claims[0].claim,)
    assert "line 2" in plain(checked.claims[1].why)
    assert checked.result.exit_status() == 3


def test_nothing_is_conditional_on_a_claim_whose_hypotheses_have_ended(check):
    checked = check(f"%: let $a, b$ be reals\n%: begin\n%: assume $b \\ge 0$\n$${HARD}$$\n%: end\n$${HARD}$$")
    assert checked.verdicts == ["open", "open"]


def test_nothing_is_conditional_on_a_refuted_claim(check):
    checked = check("%: let $a, b$ be reals\n$(a + b)^2 \\le a^2 + b^2$\n\n$ab \\le 0$")
    assert checked.verdicts == ["refuted", "refuted"]


def test_assuming_an_open_claim_does_not_make_a_random_sequence_fixed(check):
    checked = check(r"""
        %: let $\gamma$ be a positive real
        \[ \mathbb{E}[a_k] \le \gamma \]
        \[ \mathbb{E}[a_k^2] = (\mathbb{E}[a_k])^2 \]
    """)
    assert checked.verdicts == ["open", "open"]


def test_a_proof_is_not_conditional_on_its_own_theorem(check):
    text = f"%: let $a$ be a real\n\\begin{{theorem}}${HARD}$\\end{{theorem}}\\begin{{proof}}${HARD}$\\end{{proof}}"
    assert check(text).verdicts == ["open", "open"]


def test_no_reading_is_chosen_because_it_is_the_true_one(check):
    checked = check("%: let $L$ be a positive real\n$1/2L = \\frac{1}{2L}$ and $1/2L = \\frac{L}{2}$")
    assert checked.verdicts == ["proved", "open"]
    assert checked.codes == ["ambiguous-notation"] * 2


def test_one_reading_must_serve_a_whole_formula(check):
    checked = check("%: let $L$ be a positive real\n$\\frac{1}{2L} = 1/2L = \\frac{L}{2}$")
    assert sorted(checked.verdicts) == ["open", "proved"]


def test_a_claim_is_refuted_only_in_every_reading(check):
    assert check("%: let $L$ be a positive real\n$1/2L \\le 0$").verdicts == ["refuted"]


def test_contradictory_hypotheses_prove_nothing_and_are_one_error(check):
    checked = check(r"""
        %: let $a$ be a real
        %: begin
        %: assume $a \ge 2$
        %: assume $a \le 1$
        $a = a + 0$ and $a \ge 5$
        %: end
        $a^2 \ge 0$
    """)
    assert checked.verdicts == ["open", "open", "proved"]
    assert [(error.code, error.line) for error in checked.errors] == [("contradictory-hypotheses", 4)]


def test_mathematics_beyond_both_judges_is_open_and_says_so(check):
    checked = check("%: let $a$ be a real\n$\\int_0^1 a \\, dt = a$")
    assert checked.verdicts == ["open"]
    assert "integral" in plain(checked.claims[0].why)
    assert not checked.errors


def test_a_symbol_introduced_in_words_is_not_taken_for_a_slip(check):
    checked = check("%: assume $0 < \\mu \\le L$\nWith the ratio $\\kappa$ we have $\\kappa\\mu + 1 \\ge \\mu + 1$.")
    assert checked.verdicts == ["open"]
    assert checked.codes == ["undeclared-symbol"]


def test_an_internal_error_costs_only_its_own_claim(check, monkeypatch):
    prove = judging.prove

    def failing(statement, *rest):
        if "7" in plain(statement):
            raise ZeroDivisionError("planted")
        return prove(statement, *rest)

    monkeypatch.setattr(judging, "prove", failing)
    checked = check("%: let $a$ be a real\n$7a^2 \\ge 0$ and $2a^2 \\ge 0$ and $a^2 = 7$", may_crash=True)
    assert checked.verdicts[1:] == ["proved", "refuted"]
    assert checked.codes.count("internal-error") == 2
    assert {str(crash) for crash in checked.result.crashes} == {"planted"}


def test_a_hypothesis_is_called_unused_only_if_all_in_its_scope_is_proved(check):
    text = "%: let $a, b$ be reals\n%: assume $a \\le b$\n$a^2 \\ge 0$\n"
    assert [finding.code for finding in check(text).result.findings] == ["unused-hypothesis"]
    assert not check(f"{text}\n${HARD}$").result.findings


def test_only_conventions_that_were_relied_on_are_listed(check):
    conventions = " ".join(map(plain, check(DESCENT).result.conventions))
    assert "smooth" in conventions
    assert "PL" not in conventions
    assert "random" not in conventions
