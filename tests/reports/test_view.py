"""What a report says, before any typesetting."""

from dataclasses import replace
from itertools import combinations, pairwise

import pytest

from plsgd_sym.render.reports import drawing, necessity
from plsgd_sym.render.reports.build import build
from plsgd_sym.render.reports.charts import Chart, ChartLine, Point
from plsgd_sym.render.reports.inline import Ref, Verbatim
from plsgd_sym.render.reports.view import Gap
from plsgd_sym.terms.printer import plain
from plsgd_sym.terms.tree import Sort, Var


def said(text):
    return "".join(
        part.label if isinstance(part, Ref) else part.text if isinstance(part, Verbatim) else plain((part,))
        for part in text
    )


def test_the_verdict_counts_skipped_claims(view):
    assert (view.title, view.status) == ("Noisy descent", "fails")
    assert "8 claims: 5 proved, 1 refuted and 2 skipped" in said(view.summary)
    assert view.passages[-1].entries[-1] == Gap("2 claims skipped, line 21.")


def test_a_step_has_its_reason_multipliers_and_hypotheses(view):
    step = view.steps[0]
    assert "moothness of f between x_k and x_{k+1}" in said(step.argument.words)
    assert [said(fact.multiplier) for fact in step.argument.facts] == ["1"]
    names = {hypothesis.ref: said(hypothesis.text) for hypothesis in view.hypotheses}
    assert "f is L-smooth" in [names[ref] for ref in step.hypotheses]
    assert "f is convex" not in [names[ref] for ref in step.hypotheses]


def test_a_link_hangs_from_its_chain_and_shows_its_algebra(view):
    link = view.steps[1]
    assert plain(link.formula.hanging_from) == "f(x_{k+1})"
    [(words, expansion)] = link.algebra
    assert "both sides" in words and "‖ξ_k‖²" in plain(expansion.formula.tree)


def test_a_slip_has_its_counterexample_its_correction_and_the_proof_of_that(view):
    step = view.steps[2]
    [finding] = step.findings
    assert (step.verdict, step.mended, finding.code) == ("refuted", True, "sign")
    assert plain(step.corrected.formula.tree).endswith("− inf f)")
    assert step.formula.formula.signs and step.corrected.formula.signs
    assert "PL" in said(step.argument.words)
    assert [plain(point.label) for point in finding.witness.picture.chart.points] != []


def test_a_theorem_cites_the_steps_after_which_it_is_proved(view):
    assert view.steps[4].ref in view.steps[5].steps


def test_each_hypothesis_is_dropped_in_turn(view):
    [theorem] = view.theorems
    outcomes = {said(trial.text): trial for trial in theorem.trials}

    def trial(words):
        return next(trial for text, trial in outcomes.items() if words in text)

    assert trial("f is convex").outcome == "not used"
    for words in ("L-smooth", "μ-PL", "γ ≤ 1/L"):
        assert trial(words).outcome == "needed" and "the right side" in said(trial(words).witness.text)


def test_a_spent_budget_is_said(checked, monkeypatch):
    monkeypatch.setattr(necessity, "SEARCHES", 1)
    [theorem] = build(checked("% plsgd: assume $a \\ge 1$\n% plsgd: assume $b \\ge 2$\n$a + b \\ge 3$")).theorems
    assert [trial.outcome for trial in theorem.trials] == ["needed", "not tried"]


def test_the_conditions_of_a_theorem_are_no_theorems(checked):
    text = r"""% plsgd: assume $f$ is $L$-smooth
% plsgd: assume $0 < \gamma \le 1/L$
\begin{theorem} Then $\gamma L \le 1$ and
\[ f(x - \gamma\nabla f(x)) \le f(x). \]
\end{theorem}"""
    view = build(checked(text))
    assert [step.verdict for step in view.steps] == ["proved", "proved"]
    assert [plain(theorem.formula.formula.tree) for theorem in view.theorems] == ["f(x − γ∇f(x)) ≤ f(x)"]


def test_no_step_stands_in_for_a_theorem_that_is_open(checked):
    text = r"""Let $f$ be convex. \begin{theorem} \[ f(x) \le h(x). \] \end{theorem}
\begin{proof} \[ f(y) \ge f(x) + \langle \nabla f(x), y - x\rangle. \] \end{proof}"""
    view = build(checked(text))
    assert [step.verdict for step in view.steps] == ["open", "proved"]
    assert not view.theorems


def test_a_conditional_step_names_the_line_that_it_follows_from(checked):
    view = build(checked("Let $a$, $b$ be reals. We have \\[ a^3 \\le b. \\] Hence \\[ 2a^3 \\le 2b. \\]"))
    assert said(view.steps[1].argument.words) == "Step (1)."


def test_labels_of_close_points_keep_apart():
    points = tuple(Point((Var(name, Sort.REAL),), n / 100, 0) for n, name in enumerate(["x", "y", "z", "u"]))
    with drawing._axes(Chart((), (), (ChartLine("function", ("f",), (-1, 0, 1), (1, 0, 1)),), points)) as axes:
        boxes = [label.get_window_extent() for label in axes.texts]
    assert len(boxes) == 4 and not any(a.overlaps(b) for a, b in combinations(boxes, 2))


def test_the_constants_are_listed(view):
    [recursion] = dict(view.constants)["Recursions"]
    assert "1 − γμ" in said(recursion.details[0])


def test_the_bound_lies_above_the_runs_and_the_admissible_range_ends_at_the_threshold(view):
    [illustration] = view.illustrations
    runs, factor = (picture.chart for picture in illustration.pictures)
    lines = {line.role: line.ys for line in runs.lines}
    assert 0 < lines["level"][0] <= lines["bound"][-1]
    above, below = lines["band"][: len(lines["mean"])], lines["band"][::-1]
    assert all(low <= y <= high for low, y, high in zip(below, lines["mean"], above, strict=False))
    assert below[-1] != above[-1] and all(y <= bound for y, bound in zip(lines["mean"], lines["bound"], strict=True))
    assert all(later <= earlier for earlier, later in pairwise(lines["bound"]))
    sweep = illustration.sweep
    smoothness = next(value for var, value in sweep.simulator.parameters.items() if var.name == "L")
    assert factor.shaded == (0, pytest.approx(1 / smoothness))
    assert sweep.admits(sweep.threshold) and not sweep.admits(sweep.threshold * 1.001)
    assert sweep.admits(sweep.step_size) and sweep.stops[0] < sweep.threshold < sweep.stops[-1]


def test_guessed_hypotheses_are_flagged_with_their_line(checked):
    text = "A function.\n\nLet $f$ be convex. Then\n\\[ f(y) \\ge f(x) + \\langle \\nabla f(x), y - x \\rangle \\]\n"
    view = build(checked(text))
    assert [(said(h.text), h.guessed_from) for h in view.hypotheses] == [("f is convex", "line 3")]
    assert (view.status, view.verdict) == ("undecided", "Every step is proved, under guessed hypotheses.")


def test_an_equation_of_vectors_may_rest_on_inner_products(checked):
    text = r"""Let $s > 0$ and $y_k = \arg\min_x \{\langle g_k, x\rangle + \frac{1}{2s}\|x - x_k\|^2\}$.
    \begin{lemma} We have \[ y_k = x_k - s g_k. \] \end{lemma}"""
    assert build(checked(text)).steps[-1].verdict == "proved"


def test_a_missing_file_is_not_blamed_on_guesses(checked):
    view = build(checked("% plsgd: let $a$ be a real\n$a^2 \\ge 0$\n\\input{absent}\n"))
    assert view.verdict == "The steps that were read are proved, but a file of the document is missing."


def test_an_unread_formula_shows_its_source_with_the_culprit(checked):
    [step] = build(checked("% plsgd: let $a$ be a real\n$a + 1) \\ge a$")).steps
    assert step.formula == Verbatim("a + 1", ")", " \\ge a")


def test_steps_of_an_included_file_are_placed_in_it(checked):
    checked("\n\n$a^2 \\ge 0$\n", "part.tex")
    [passage] = build(checked("% plsgd: let $a$ be a real\n\\input{part}\n$a = a$\n")).passages
    shown = [entry.text if isinstance(entry, Gap) else entry.place.lines for entry in passage.entries]
    assert shown == ["In part.tex:", "line 3", "In proof.tex:", "line 3"]


@pytest.mark.parametrize(
    ("name", "text", "title"),
    [
        ("a.txt", "On descent\n\nWe have $1 = 1$.", "On descent"),
        ("a.txt", "A sentence.\n\nWe have $1 = 1$.", "a.txt"),
        ("a.tex", "\\section*{On descent} $1 = 1$ \\subsection{More}", "On descent"),
        ("a.tex", "\\section{One} $1 = 1$ \\section{Two}", "a.tex"),
    ],
)
def test_a_document_without_a_title_is_named_by_its_first_line_or_file(checked, name, text, title):
    assert build(checked(text, name)).title == title


def test_a_premise_is_told_from_a_hypothesis(checked):
    text = "% plsgd: let $a, b$ be reals\n% plsgd: assume next\n$b > 0$\n\n$a > 1 \\implies ab > b$"
    remarks = [said(step.remark) for step in build(checked(text)).steps]
    assert remarks == ["This is H1.", "Only the premise of the implication that follows.", ""]


def test_a_strict_condition_excludes_the_threshold_itself(view):
    sweep = view.illustrations[0].sweep
    strict = replace(sweep, conditions=tuple(replace(c, op=c.op.rstrip("=")) for c in sweep.conditions))
    assert strict.threshold == pytest.approx(sweep.threshold) and strict.step_size < strict.threshold * 0.95
    assert sum(map(strict.admits, strict.stops)) == sum(map(sweep.admits, sweep.stops)) - 1
