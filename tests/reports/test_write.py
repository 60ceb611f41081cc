"""Which files a run writes, and which it leaves alone."""

import os
import subprocess
import sys

import pytest

from plsgd_sym.errors import InputError
from plsgd_sym.render.reports import engines, write
from plsgd_sym.render.reports.write import write_reports


def names(paths):
    return [path.name for path in paths]


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


def test_reports_are_named_after_the_document_and_come_out_the_same_again(checked, tmp_path):
    result, out = checked(), tmp_path / "new" / "out"
    assert names(write_reports([result], out, ["pdf", "tex", "html"], "typst")) == [
        "proof.pdf",
        "proof.tex",
        "proof.html",
    ]
    first = contents(out)
    write_reports([result], out, ["pdf", "tex", "html"], "typst")
    assert contents(out) == first and len(list(out.iterdir())) == 3


@pytest.mark.parametrize("name", ["proof.tex", "proof.md"])
def test_the_document_and_its_own_pdf_are_never_overwritten(checked, tmp_path, name):
    result = checked(name=name)
    (tmp_path / "proof.pdf").write_text("the paper")
    before = contents(tmp_path)
    for _ in range(2):
        assert names(write_reports([result], tmp_path, ["tex", "pdf"], "typst")) == [
            "proof-report.tex",
            "proof-report.pdf",
        ]
    assert before.items() < contents(tmp_path).items()


def test_a_link_to_the_document_and_another_file_of_the_author_are_left_alone(checked, tmp_path):
    result, out = checked(), tmp_path / "out"
    out.mkdir()
    (out / "proof.tex").symlink_to(result.path)
    (out / "proof-report.html").write_text("mine")
    assert names(write_reports([result], out, ["tex"], "auto")) == ["proof-report-2.tex"]


def test_documents_with_one_stem_get_different_names(checked, tmp_path):
    results = [checked(name=name) for name in ("a/proof.tex", "b/Proof.tex", "b/proof.md")]
    paths = write_reports(results, tmp_path / "out", ["html"], "auto")
    assert names(paths) == ["proof.html", "Proof-report.html", "proof-report-2.html"]
    assert "proof.md" in paths[2].read_text(encoding="utf-8")


def test_a_failed_run_leaves_earlier_output_intact(checked, tmp_path, monkeypatch):
    out = tmp_path / "out"
    write_reports([checked()], out, ["tex", "html"], "auto")
    before = contents(out)
    monkeypatch.setenv("PATH", "")
    with pytest.raises(InputError, match="latexmk is not installed"):
        write_reports([checked("$1 = 1$")], out, ["tex", "html", "pdf"], "latex")
    assert contents(out) == before and len(list(out.iterdir())) == 2


def test_a_file_in_place_of_the_folder_is_a_clear_error(checked, tmp_path):
    with pytest.raises(InputError, match="cannot write the report"):
        write_reports([checked()], tmp_path / "proof.tex", ["html"], "auto")


def test_auto_uses_typst_where_tex_is_missing_or_broken(checked, tmp_path, monkeypatch):
    tools = tmp_path / "bin"
    tools.mkdir()
    monkeypatch.setenv("PATH", str(tools))
    assert b"Typst" in write_reports([checked()], tmp_path / "out", ["pdf"], "auto")[0].read_bytes()
    (tools / "latexmk").write_text("#!/bin/sh\necho '! LaTeX Error: File lmodern.sty not found.'\nexit 12\n")
    (tools / "latexmk").chmod(0o755)
    assert b"Typst" in write_reports([checked()], tmp_path / "out", ["pdf"], "auto")[0].read_bytes()
    with pytest.raises(InputError, match=r"lmodern\.sty not found"):
        write_reports([checked()], tmp_path / "out", ["pdf"], "latex")


def test_auto_prefers_latex_unless_it_lacks_a_character(checked, tmp_path, monkeypatch):
    monkeypatch.setattr(write.shutil, "which", lambda name: name)
    monkeypatch.setattr(write, "latex_pdf", lambda *_: b"%PDF-LaTeX startxref")
    monkeypatch.setattr(write, "typst_pdf", lambda *_: b"%PDF-Typst startxref")
    paths = write_reports([checked(name="Łη.tex"), checked(name="경사.tex")], tmp_path / "out", ["pdf"], "auto")
    assert [path.read_bytes()[5:10] for path in paths] == [b"LaTeX", b"Typst"]


@pytest.mark.parametrize("engine", ["latex"], indirect=True)
def test_latexmk_reads_no_rc_file_and_has_no_shell_escape(engine, tmp_path, monkeypatch, pdf_text):
    for name in ("latexmkrc", ".latexmkrc"):
        (tmp_path / name).write_text('die "an rc file was read";')
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    source = r"\documentclass{article}\begin{document}escape=\the\pdfshellescape\end{document}"
    assert "escape=0" in pdf_text(engines.latex_pdf(source, {}))


def test_a_tex_report_finds_its_pictures_whatever_its_name(view, tmp_path):
    files = write._files(view, "my proof #1", ["tex"], "auto")
    text = files.pop("my proof #1.tex").decode()
    assert len(files) == len(view.pictures) > 0
    assert all(f"{{{name}}}" in text and not set(name) & set(" #") for name in files)


def test_check_imports_no_plotting_library(checked):
    script = "import sys, plsgd_sym; plsgd_sym.check(sys.argv[1]); sys.exit('matplotlib' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script, os.fspath(checked().path)]).returncode == 0
