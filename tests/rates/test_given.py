from fractions import Fraction

import pytest

from plsgd_sym.errors import InputError
from plsgd_sym.rates.given import parse_number, read_values

NAMES = ["M", "eta", "varepsilon", "L_max", "gamma_k"]


def values(sets=(), files=(), keys=()):
    found = read_values(sets, files, keys).values(NAMES, "varepsilon")
    return {name: value.number for name, value in found.items()}


def saved(tmp_path, name, text, encoding="utf-8"):
    (tmp_path / name).write_text(text, encoding=encoding)
    return [tmp_path / name]


@pytest.mark.parametrize("text", ["0.025", "1/40", "2.5e-2", "25E-3", ".025", " +0.1 / 4 "])
def test_numbers_are_exact(text):
    assert parse_number(text, "here") == Fraction(1, 40)


@pytest.mark.parametrize("text", ["", "abc", "1/0", "nan", "inf", "1e99999999", "2**3", "0,1", "1__0", "9" * 5000])
def test_other_text_is_refused(text):
    with pytest.raises(InputError, match=r"here: .* is not a number"):
        parse_number(text, "here")


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("eta", "eta"),
        (r"\eta", "eta"),
        ("η", "eta"),
        ("𝜂", "eta"),
        ("ε", "varepsilon"),
        ("ϵ", "varepsilon"),
        ("epsilon", "varepsilon"),
        (r"L_{\max}", "L_max"),
        ("gamma", "gamma_k"),
    ],
)
def test_spellings_of_a_name(typed, name):
    assert values([f"{typed}=2"]) == {name: 2}


def test_two_epsilons_stay_apart():
    assert list(read_values(["epsilon=1"]).values(["varepsilon", "epsilon"])) == ["epsilon"]


def test_an_unknown_name_lists_the_known_ones():
    with pytest.raises(InputError, match="no parameter mu; the known ones are M, eta, varepsilon"):
        values(["mu=1"])


def test_malformed_and_conflicting_settings():
    with pytest.raises(InputError, match="NAME=VALUE"):
        values(["eta"])
    with pytest.raises(InputError, match="set twice"):
        values(["eta=1", "η=2"])
    with pytest.raises(InputError, match="--from"):
        values(keys=["eta=a.b"])


@pytest.mark.parametrize(
    ("name", "text", "encoding"),
    [
        ("a.yaml", "opt:\n  rate: 1e-3\nM: 0.1\n", "utf-8"),
        ("a.YML", "base: &b {rate: 1.0e-3}\nopt:\n  <<: *b\nM: 1/10\nnet: !!python/name:nets.Net ''\n", "utf-16"),
        ("a.toml", "M = 0.1\n[opt]\nrate = 1e-3\n", "utf-8-sig"),
        ("a.json", '{"opt.rate": 0.001, "model": [{"M": 0.1}]}', "utf-8-sig"),
    ],
)
def test_files_are_read_exactly(tmp_path, name, text, encoding):
    found = values(files=saved(tmp_path, name, text, encoding), keys=["ε=opt.rate"])
    assert found == {"varepsilon": Fraction(1, 1000), "M": Fraction(1, 10)}


def test_the_learning_rate_is_the_step_size_and_adams_epsilon_is_not(tmp_path):
    files = saved(tmp_path, "a.yaml", "adam:\n  lr: 0.5\n  epsilon: 1e-8\n")
    assert values(files=files) == {"varepsilon": Fraction(1, 2)}


def test_later_values_override_earlier_ones(tmp_path):
    files = saved(tmp_path, "a.yaml", "M: 1\neta: 1\nlr: 1") + saved(tmp_path, "b.json", '{"M": 2, "eta": 2}')
    assert values(["eta=3"], files) == {"varepsilon": 1, "M": 2, "eta": 3}


@pytest.mark.parametrize(
    ("name", "text", "keys", "message"),
    [
        ("a.yaml", "a: {lr: 1}\nb: {lr: 2}", [], "could be a.lr or b.lr"),
        ("a.yaml", "epochs: 3", [], "no key is named after a parameter"),
        ("a.yaml", "", [], "no key is named after a parameter"),
        ("a.yaml", "M: 3", ["eta=opt.eta"], "no key opt.eta"),
        ("a.yaml", "M: true", [], "M: 'True' is not a number"),
        ("a.yaml", "M: [1", [], "cannot be read"),
        ("a.yaml", "a: &a [*a]", [], "nested too deeply"),
        ("a.json", "{", [], "cannot be read"),
        ("a.toml", "M = ", [], "cannot be read"),
        ("a.ini", "M = 1", [], "values are read from"),
    ],
)
def test_unusable_files(tmp_path, name, text, keys, message):
    with pytest.raises(InputError, match=message):
        values(files=saved(tmp_path, name, text), keys=keys)


def test_a_missing_file(tmp_path):
    with pytest.raises(InputError, match="No such file"):
        values(files=[tmp_path / "none.yaml"])
