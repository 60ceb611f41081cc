from pathlib import Path


def found(plsgd, *arguments):
    return plsgd("check", *arguments, "--format", "json", "-j1").paths


def test_folders_give_their_documents_in_order_and_once(plsgd, project):
    for name in ("b/z.tex", "b/a.md", "a.Rmd", "note.txt", "requirements.txt", "style.sty", ".hidden/a.tex"):
        project(name, "$1 < 2$")
    project("note.plsgd", "let $a$ be a real")
    assert found(plsgd, "b/z.tex", "b/../b/z.tex", ".") == ["b/z.tex", "a.Rmd", "b/a.md", "note.txt"]


def test_an_included_file_is_checked_only_as_a_part(plsgd, project):
    project("main.tex", "% plsgd: assume $a > 1$\n\\input{chapters/one}")
    project("chapters/one.tex", "$a > 0$")
    [document] = plsgd("check", ".", "--format", "json").json["documents"]
    assert [(claim["file"], claim["verdict"]) for claim in document["claims"]] == [("chapters/one.tex", "proved")]


def test_files_that_include_each_other_are_not_lost(plsgd, project):
    project("a.tex", "$1 < 2$ \\input{b}")
    project("b.tex", "$1 < 2$ \\input{a}")
    assert found(plsgd, ".") == ["a.tex", "b.tex"]


def test_ignored_and_excluded_files_are_read_only_by_name(plsgd, project):
    Path(".git").mkdir()
    project(".gitignore", "out/\n*.old.tex\n")
    project("plsgd.toml", 'exclude = ["paper/drafts"]')
    for name in ("out/good.tex", "paper/good.tex", "paper/a.old.tex", "paper/drafts/good.tex"):
        project(name, "good.tex")
    assert found(plsgd, ".") == found(plsgd, "paper") == ["paper/good.tex"]
    assert found(plsgd, "out", "paper/drafts/good.tex") == ["out/good.tex", "paper/drafts/good.tex"]


def test_links_out_of_the_project_are_not_followed(plsgd, project):
    project("bad.tex")
    project("paper/good.tex")
    Path("paper/link.tex").symlink_to("../bad.tex")
    Path("paper/loop").symlink_to(".")
    assert found(plsgd, "paper") == ["paper/good.tex"]


def test_an_empty_folder_is_an_error(plsgd):
    run = plsgd("check", ".")
    assert run.status == 2 and "no document" in run.err


def test_annotated_leaves_out_plain_documents(plsgd, project):
    project("README.md", "$1 = 2$")
    assert plsgd("check", "--annotated").status == 0
    project("good.tex")
    project("typo.tex", "% plsgd: asume $a > 0$")
    assert found(plsgd, "--annotated") == ["good.tex", "typo.tex"]
