import pytest


def block(name, body="", title=""):
    return rf"\begin{{{name}}}{title}" + f" {body}\n" + rf"\end{{{name}}}" + "\n"


ASSUME = "% plsgd: assume $p$"
THEOREM = block("theorem", r"\label{t}" + ASSUME)
PROOF = block("proof")


@pytest.mark.parametrize(
    ("source", "outline"),
    [
        (THEOREM + "Words $x$." + PROOF, "{theorem( [assume $p$] ) x proof( )}"),
        (THEOREM + "$x$", "{theorem( [assume $p$] )} x"),
        (THEOREM + block("lemma") + PROOF, "{theorem( [assume $p$] )} {lemma( ) proof( )}"),
        (THEOREM + block("remark") + PROOF, "{theorem( [assume $p$] ) {remark( )} proof( )}"),
        (
            block("assumption", ASSUME) + block("definition") + PROOF,
            "assumption( [assume $p$] ) definition( ) proof( )",
        ),
        (block("lemma") + block("proof", block("claim") + PROOF), "{lemma( ) proof( {claim( ) proof( )} )}"),
        (
            r"\newtheorem{A}[x]{Assumption}\newtheorem*{m}{Main result}" + block("A") + block("m"),
            "assumption( ) {theorem( )}",
        ),
        (r"\declaretheorem[name=Lemma]{z}" + block("z"), "{lemma( )}"),
        (r"\newenvironment{solid}{\begin{lemma}}{\end{lemma}}" + block("solid"), "{lemma( )}"),
        (r"\begin{lemma}\begin{proof}\end{lemma}\end{proof}\begin{fact}", "{lemma( proof( ) )} {fact( )}"),
    ],
)
def test_scopes(seen, source, outline):
    assert seen(source).outline == outline


@pytest.mark.parametrize(
    "later",
    [
        block("proof", title=r"[Proof of Theorem~\ref{t}]"),
        block("proof", title="[Proof of Theorem 1]"),
        r"\section{Proof of \cref{t}}" + PROOF,
        PROOF,
    ],
)
def test_a_later_proof_has_the_hypotheses_of_its_theorem(seen, later):
    outline = seen(THEOREM + block("lemma") + PROOF + later).outline
    assert outline == "{theorem( [assume $p$] )} {lemma( ) proof( )} {proof( [assume $p$] )}"


def test_a_proof_that_names_another_theorem_does_not_take_the_nearest(seen):
    outline = seen(THEOREM + block("lemma", "% plsgd: assume $q$") + block("proof", title=r"[of \ref{t}]")).outline
    assert outline.endswith("{lemma( [assume $q$] )} {proof( [assume $p$] )}")


def test_a_later_proof_gets_the_formula_that_its_theorem_assumes(seen):
    outline = seen(block("lemma", "% plsgd: assume next\n$x$ $x>0$ $x=1$") + r"\section{Proofs}" + PROOF).outline
    assert outline.endswith("{proof( [assume next] x>0 )}")
