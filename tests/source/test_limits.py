import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plsgd_sym.errors import InputError
from plsgd_sym.source import limits
from plsgd_sym.source.document import Begin, End, Formula
from plsgd_sym.source.load import load, load_text

DOUBLING = r"\def\z{xx}" + "".join(
    rf"\def\{a}{{\{b}\{b}}}" for a, b in zip("abcdefghijklmnopqrstuvwxy", "bcdefghijklmnopqrstuvwxyz", strict=True)
)


@pytest.mark.parametrize(
    ("definitions", "message"),
    [
        (r"\def\a{x=\a}", "recursive"),
        (r"\def\a{\b}\def\b{\a}", "recursive"),
        (r"\def\a{\b x}\def\b#1{\b{#1#1}}", "limit"),
        (r"\def\a{\b\b}\def\b#1{#1#1}", "limit"),
        (DOUBLING, "limit"),
    ],
    ids=range(5),
)
def test_a_runaway_macro_costs_only_its_formula(seen, definitions, message):
    result = seen(definitions + r"$y = \a$ $b = \R$")
    assert message in result.formulas[0].fault
    assert result.tex == [r"y = \a", r"b = \mathbb{R}"]


def test_a_runaway_macro_in_text_is_a_warning(seen):
    result = seen(r"\def\a{\a}\a $b=c$")
    assert (result.tex, result.problems) == (["b=c"], [("macro", "warning")])


def test_macros_are_never_dropped_from_a_formula_in_silence(seen):
    result = seen(r"\def\a{\a}\def\w#1{#1}\def\m{2}\w{\a $\m x=x$ $\m y=y$}")
    assert all(formula.fault or "2" in formula.tex.text for formula in result.formulas)
    assert len(result.formulas) == 2


def test_a_document_has_a_limit_on_all_its_expansion(monkeypatch):
    monkeypatch.setattr(limits, "DOCUMENT_WORK_PER_CHARACTER", -1000)
    with pytest.raises(InputError, match="macro expansion"):
        load_text(r"\def\a{\a}" + r"$\a$ " * 390)


def test_an_include_cycle_is_an_error_and_the_rest_is_read(seen, project):
    result = seen(load(project({"a.tex": r"$a$\input{b}", "b.tex": r"\input{a}$b$"})))
    assert (result.outline, result.problems) == ("a b", [("include-cycle", "error")])


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a.tex": b"%PDF-1.5\n" + bytes(range(256))}, "binary"),
        ({"a.tex": b"x" * (limits.FILE_BYTES + 1)}, "limit of 5 MB"),
        ({f"{n}.tex": rf"\input{{{n + 1}}}" for n in range(30)}, "nested more than 20"),
        ({f"{n}.tex": rf"\input{{{n + 1}}}" * 2 for n in range(15)}, "1,000 includes"),
        ({"a.tex": r"\begin{proof}" * 200}, "nested more than 100"),
        ({"a.plsgd": "skip"}, "context file"),
    ],
    ids=range(6),
)
def test_input_past_a_limit_is_refused(project, files, message):
    with pytest.raises(InputError, match=message):
        load(project(files))


def test_a_folder_is_refused(tmp_path):
    with pytest.raises(InputError, match="not a regular file"):
        load(tmp_path)


WORDS = r"""
    $ $$ { } [ ] ( ) # #1 ## & * < > ` ``` ::: @@ - 1. x ab 12 = é \ \\ \[ \] \( \) <!-- --> % --- \' {math}
    \a \b \def \let \newcommand \norm \frac \text \only \iffalse \ifx \ifnum \else \fi \csname \endcsname
    \begin \end {align} {proof} {lemma} {document} {comment} \section \label \ref \input \item \verb
    \expandafter \ensuremath \newenvironment \DeclarePairedDelimiter \NewDocumentCommand \documentclass
"""
PIECES = [
    *WORDS.split(),
    *(" ", "    ", "\n", "\n\n", "\r", "% plsgd: ", "<!-- plsgd: ", "macros ", "end", "**Proof.**", "# ", "!!! lemma"),
]


@settings(max_examples=400, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=2), min_size=5, max_size=40).map("".join))
def test_any_text_gives_a_well_formed_document(text):
    notebook = json.dumps({"cells": [{"cell_type": "markdown", "source": text.splitlines(keepends=True)}]})
    for name, content in ("a.tex", text), ("a.md", text), ("a.txt", text), ("a.ipynb", notebook):
        document = load_text(content, name)
        depth = 0
        for item in (*document.items, *document.problems):
            assert 0 <= item.span.start <= item.span.end <= len(content)
            depth += isinstance(item, Begin) - isinstance(item, End)
            assert depth >= 0
            if isinstance(item, Formula):
                assert len(item.tex.text) == len(item.tex.starts) == len(item.tex.ends) > 0
        assert depth == 0
