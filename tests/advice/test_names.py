"""Names and lists that stay readable on template-heavy code."""

import csv
import io
import json
import re

import pytest
from support import kernels, warpfit

POLICY = "Policy<long long, unsigned long long, Limits<%s, 4096>, double>"


def table(*rows):
    text = io.StringIO()
    csv.writer(text).writerows([("name", "arch", "registers", "spill_stores"), *rows])
    return text.getvalue()


def labels(*names):
    text = table(*((name, "sm_90", 32, 0) for name in names))
    lines = warpfit("report", input=text).stdout.splitlines()[1 : len(names) + 1]
    return [line.split("  sm_90")[0].rstrip() for line in lines]


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["void a::f<1, 2>(int)", "void a::f<1, 3>(int)"], ["f<1, 2>", "f<1, 3>"]),
        (["k" * 90 + "a", "k" * 90 + "b"], ["k" * 90 + "a", "k" * 90 + "b"]),
        (
            [f"void sort<{POLICY % n}, {t}, true>(int)" for n, t in ((1, "a"), (2, "a"), (2, "b"))],
            [f"sort<Policy<…, Limits<{n}, …>, …>, {t}, …>" for n, t in ("1a", "2a", "2b")],
        ),
        ([f"void only<{POLICY % 1}>(int)", "other(int)"], ["only<…>", "other"]),
        (
            [f"void fuse_all_of_them<{', '.join(['float const*'] * n)}>(int)" for n in range(1, 6)],
            [f"fuse_all_of_them<…{more}>" for more in ("", ", float const*", ", float const*" * 2)]
            + [f"fuse_all_of_them<…, float const* ×{n}>" for n in (3, 4)],
        ),
        (["a::f(int)", "b::f(int)"], ["a::f", "b::f"]),
        (["a::f(int)", "a::f(float)"], ["f(int)", "f(float)"]),
        (["void f<a::T>(int)", "void f<b::T>(int)"], ["void f<a::T>(int)", "void f<b::T>(int)"]),
    ],
)
def test_a_label_tells_a_kernel_from_its_siblings(names, expected):
    assert labels(*names) == expected


@pytest.mark.parametrize(
    "symbol",
    [
        "_Z4axpyIfENSt9enable_ifIXsrSt17is_floating_pointIT_E5valueEvE4typeEPS2_",
        "_Z4axpyILi3EENSt9enable_ifIXltT_Li4EEvE4typeEPf",
    ],
)
def test_a_return_type_is_no_part_of_the_name(symbol):
    text = table((symbol, "sm_90", 32, 0))
    assert len(kernels("report", "--kernel", "axpy", input=text)) == 1
    assert "#define WARPFIT_AXPY_" in warpfit("report", "-f", "header", input=text).stdout


MANY = table(
    *((f"void big<{n}>(int)", "sm_90", 200, 8) for n in range(12)),
    ("heavy", "sm_90", 128, 0),
    ("light", "sm_90", 32, 0),
)


def names(*flags, **options):
    return [row["name"] for row in kernels("report", *flags, input=MANY, **options)]


def test_one_template_takes_one_place_for_advice():
    text = warpfit("report", input=MANY).stdout
    assert re.findall(r"^(\S+) on sm_90", text, re.MULTILINE) == ["big<0>", "heavy"]
    assert "the worst of 12" in text


def test_lists_can_be_narrowed():
    assert names("--top", 1, "--exclude", "big") == ["heavy"]
    assert len(names("--findings")) == 12
    assert names("--exclude", "big", "--exclude", "h*") == ["light"]
    assert "Not shown: 11 more kernels." in warpfit("report", "--top", 3, input=MANY).stdout
    result = warpfit("report", "--findings", "--exclude", "big", input=MANY)
    assert result.stdout == "No findings in 2 kernels.\n"


def test_checks_cover_what_is_not_shown_but_not_what_is_excluded():
    flags = ["--no-spills", "--threads", 128]
    result = warpfit("report", "--top", 1, *flags, "-f", "json", input=MANY, status=1)
    assert len(json.loads(result.stdout)["violations"]) == 12
    warpfit("report", "--exclude", "big", *flags, input=MANY)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--top 0", "--top takes a number"),
        ("--exclude *", "no kernel is left"),
        ("--try-threads many", "--try-threads"),
        ("--matrix --top 3", "no ranking"),
    ],
)
def test_bad_flags_are_named(flags, message):
    assert message in warpfit("report", *flags.split(), input=MANY, status=2).stderr
