"""The names that NVIDIA's driver prints, and the short ones that people type.

gpu-names.csv has every card of the open driver's releases 515 to 595 with its PCI ids, and one vGPU
name of each board and form. The chips are those of the PCI ID Repository, which also gives the
GTX 860M its Kepler id. gpu-short-names.csv has released answers, which must not change.
"""

import csv
import io
from collections import defaultdict

import pytest
from support import ROOT, kernels, warpfit

DATA = ROOT / "tests" / "data"
CHIPS = {
    "sm_30": "GK104",
    "sm_50": "GM107 GM108",
    "sm_52": "GM200 GM204 GM206",
    "sm_60": "GP100",
    "sm_61": "GP102 GP104 GP106 GP107 GP108",
    "sm_70": "GV100",
    "sm_75": "TU102 TU104 TU106 TU116 TU117",
    "sm_80": "GA100",
    "sm_86": "GA102 GA103 GA104 GA106 GA107",
    "sm_89": "AD102 AD103 AD104 AD106 AD107",
    "sm_90": "GH100",
    "sm_100": "GB100 GB102",
    "sm_103": "GB110",
    "sm_120": "GB202 GB203 GB205 GB206 GB207",
    "sm_121": "GB20B",
}
ARCH_OF_CHIP = {chip: arch for arch, chips in CHIPS.items() for chip in chips.split()}
SPELLINGS = {
    "as-printed": str,
    "without-nvidia": lambda name: name.removeprefix("NVIDIA "),
    "with-nvidia": lambda name: "NVIDIA " + name.removeprefix("NVIDIA "),
    "lower-case": str.lower,
    "hyphens": lambda name: name.upper().replace(" ", "-"),
}


def read_rows(path):
    return list(csv.DictReader(path.read_text().splitlines()))


def driver_archs(kind):
    archs = defaultdict(set)
    for row in read_rows(DATA / "gpu-names.csv"):
        if row["kind"] == kind:
            archs[row["name"]].add(ARCH_OF_CHIP[row["chip"]])
    return archs


def sm_count(row):
    """A cooperative grid fills every SM, so its size tells how many the target has."""
    blocks = row["max_cooperative_blocks"]
    return blocks and str(int(blocks) // int(row["blocks_per_sm"]))


def resolve(names):
    """The shown name, architecture and SM count of each name, from one run."""
    table = "name,gpu,threads,registers\n" + "".join(
        f"k{index},{name},32,16\n" for index, name in enumerate(names)
    )
    rows = csv.DictReader(io.StringIO(warpfit("report", "--format", "csv", input=table).stdout))
    found = {row["name"]: (row["gpu"], row["target_arch"], sm_count(row)) for row in rows}
    return [found[f"k{index}"] for index in range(len(names))]


@pytest.mark.parametrize("kind", ["card", "vgpu"])
@pytest.mark.parametrize("spelling", SPELLINGS)
def test_a_name_has_the_architecture_of_its_chip(kind, spelling):
    expected = {name: min(archs) for name, archs in driver_archs(kind).items() if len(archs) == 1}
    found = resolve([SPELLINGS[spelling](name) for name in expected])
    assert {name: arch for name, (_, arch, _) in zip(expected, found, strict=True)} == expected
    assert resolve([shown for shown, _, _ in found]) == found


def test_a_name_of_two_architectures_is_refused_with_both():
    shared = {name: archs for name, archs in driver_archs("card").items() if len(archs) > 1}
    assert shared
    for name, archs in shared.items():
        message = warpfit("calc", "--gpu", name, "--threads", 32, status=2).stderr
        assert all(f"({arch})" in message for arch in archs)


def test_a_vgpu_keeps_its_name_and_has_no_sm_count():
    names = list(driver_archs("vgpu"))
    assert [(shown, count) for shown, _, count in resolve(names)] == [(name, "") for name in names]


@pytest.mark.parametrize("profile", ["1g.5gb", "3g.40gb", "1c.3g.20gb", "1g.10gb+me"])
def test_a_mig_slice_keeps_its_name_and_has_no_sm_count(profile):
    expected = [
        (f"{name} MIG {profile}", min(archs), "")
        for name, archs in driver_archs("card").items()
        if archs <= {"sm_80", "sm_90", "sm_100"}
    ]
    assert resolve([name for name, _, _ in expected]) == expected


def test_short_names_keep_their_answers():
    rows = read_rows(DATA / "gpu-short-names.csv")
    expected = [(row["gpu"], row["arch"], row["sm_count"]) for row in rows]
    assert resolve([row["query"] for row in rows]) == expected


def test_every_source_is_credited():
    notes = (ROOT / "data" / "README.md").read_text()
    for row in read_rows(ROOT / "data" / "gpus.csv"):
        sources = set(row["sources"].split("+"))
        assert all(f"`{source}`" in notes for source in sources), row
        assert not row["sm_count"] or sources & {"techpowerup", "clpeak", "device-dump"}, row


def test_the_architecture_settles_a_name_that_two_share():
    warpfit("calc", "--gpu", "GeForce GTX 750", status=2)
    assert kernels("calc", "--gpu", "GeForce GTX 750", "--arch", 52)[0]["target_arch"] == "sm_52"


# The SM counts are those of NVIDIA's data sheets and white papers.
@pytest.mark.parametrize(
    ("name", "arch", "count"),
    [
        ("H100 SXM", "sm_90", "132"),
        ("8x H100 (80 GB SXM5)", "sm_90", "132"),
        ("H100 80GB PCIe", "sm_90", "114"),
        ("H100 PCIe (Hopper)", "sm_90", "114"),
        ("H200 SXM 141GB", "sm_90", "132"),
        ("GH200 120GB", "sm_90", "132"),
        ("GH200 96GB", "sm_90", "132"),
        ("H100\N{NO-BREAK SPACE}SXM5", "sm_90", "132"),
        ("B200 SXM", "sm_100", "148"),
        ("B200 180GB", "sm_100", "148"),
        ("A100 SXM", "sm_80", "108"),
        ("A100-80G", "sm_80", "108"),
        ("L40S 48GB", "sm_89", "142"),
        ("A10G 24GB", "sm_86", "80"),
        ("NVIDIA GeForce RTX 4090 (24GB)", "sm_89", "128"),
        ("RTX 4090 16GB", "sm_89", "76"),
        ("RTX 4090 Mobile", "sm_89", "76"),
        ("4x3090", "sm_86", "82"),
        ("RTX 3080 10G", "sm_86", "68"),
        ("RTX 3080 12G", "sm_86", "70"),
        # No card of that model has that much memory, so it is none whose SM count is known.
        ("RTX 3080 20GB", "sm_86", ""),
        ("A100 20GB", "sm_80", ""),
    ],
)
def test_a_name_with_its_form_factor_or_memory(name, arch, count):
    (found,) = resolve([name])
    assert found[1:] == (arch, count)
    assert resolve([found[0]]) == [found]


def test_a_name_of_several_parts_is_not_shown_as_one_of_them():
    assert resolve(["A100 SXM"])[0][0] == "A100 SXM"


@pytest.mark.parametrize("model", ["H100", "H200", "B200", "4090"])
def test_a_suggestion_keeps_the_model(model):
    message = warpfit("calc", "--gpu", f"{model} special 24GB", status=2).stderr
    assert f" {model}" in message.partition("Did you mean")[2]
