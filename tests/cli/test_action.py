"""The GitHub Action's script, in the environment that action.yml gives it."""

import json
import os
import re
import shutil
import subprocess

import pytest
from support import EXAMPLES, ROOT, WARPFIT, compile_once, needs

PASSED = dict(
    re.findall(r"(INPUT_\w+): \$\{\{ inputs\.([\w-]+) ", (ROOT / "action.yml").read_text())
)


@pytest.fixture
def action(tmp_path):
    shutil.copytree(EXAMPLES, tmp_path, dirs_exist_ok=True)
    shutil.copy(EXAMPLES / "kernels.log", tmp_path / "my $(build) *.log")

    def run(inputs):
        inputs = {"program": str(WARPFIT), "path": "my $(build) *.log", **inputs}
        assert set(inputs) <= set(PASSED.values())
        environment = {
            **os.environ,
            **{variable: inputs.get(name, "") for variable, name in PASSED.items()},
            "RUNNER_TEMP": str(tmp_path),
            "GITHUB_OUTPUT": "outputs",
            "GITHUB_STEP_SUMMARY": "summary",
        }
        return subprocess.run([ROOT / "scripts/action"], cwd=tmp_path, env=environment).returncode

    return run


@pytest.mark.parametrize(
    ("inputs", "status", "summary"),
    [
        ({"launches": "sizes.csv"}, 0, "| softmax |"),
        ({}, 1, "the launch of 2 kernels is not known. Give --threads"),
        ({"no-spills": "True"}, 1, "### Failed"),
        ({"no-spills": "true", "policy": "policy.csv", "launches": "sizes.csv"}, 0, "### Waived"),
        ({"min-occupancy": "20"}, 1, "is below 20%"),
        ({"options": "--gpu=h100 80gb hbm3\n  --threads=1024\n"}, 1, "### Failed"),
        ({"baseline": "kernels.log", "launches": "sizes.csv"}, 0, "**No regressions**"),
        ({"baseline": "multi-arch.log", "require-all": "true"}, 1, "not in the new build"),
    ],
)
def test_it_writes_its_findings_and_passes_on_the_verdict(
    action, tmp_path, inputs, status, summary
):
    assert action(inputs) == status
    assert summary in (tmp_path / "summary").read_text()
    assert (tmp_path / "outputs").read_text() == "sarif-file=warpfit.sarif\n"
    assert json.loads((tmp_path / "warpfit.sarif").read_text())["version"] == "2.1.0"


@needs("nvcc")
def test_a_project_gives_a_built_file_its_launches(action, tmp_path):
    source = EXAMPLES / "tiled.cu"
    entry = {"directory": str(tmp_path), "file": str(source), "arguments": ["nvcc", "-arch=sm_90"]}
    (tmp_path / "compile_commands.json").write_text(json.dumps([entry]))
    built = compile_once(source, "-arch=sm_90", "-c")[0]
    assert action({"path": str(built), "project": "compile_commands.json"}) == 1
    assert "1,024 threads at" in (tmp_path / "summary").read_text()


@pytest.mark.parametrize(
    "inputs", [{"path": ""}, {"path": "gone.so"}, {"no-spills": "yes"}, {"sarif-file": "a\nb=c"}]
)
def test_bad_inputs_fail(action, tmp_path, inputs):
    assert action(inputs) == 2
    assert not (tmp_path / "outputs").exists()


def find_commands(log):
    """The lines that ActionCommand.cs, in GitHub's runner, would try to obey."""
    lines = re.split("[\r\n]", log.replace("\u200b", ""))
    return [line for line in lines if line.lstrip().startswith("::") or "##[" in line]


@pytest.mark.parametrize("baseline", ["", "kernels.log"])
@pytest.mark.parametrize("place", ["gap", "kernel", "file", "missing file"])
@pytest.mark.parametrize(
    "command",
    ["\n::error::", "\r::error::", "\n \t\u00a0::add-mask::", " ##[error]", " ##\u200b[error]"],
)
def test_text_from_an_input_stays_text(action, tmp_path, capfd, command, place, baseline):
    text = f"k{command}quoted\n\n# <h1>\n"
    kernel = {"name": "k", "arch": "sm_90", "registers": 255, "threads": 1024}
    greedy = {**kernel, "name": text, "demangled": text + "()", "dynamic_smem": 100000}
    saved = {"schema": 1, "version": "0.2.0", "kernels": [kernel]}
    saved |= {"gap": {"gaps": [text]}, "kernel": {"kernels": [greedy]}}.get(place, {})
    (tmp_path / "new.json").write_text(json.dumps(saved))
    inputs = {"path": "new.json", "baseline": baseline}
    if place == "file":
        (tmp_path / "build").mkdir()
        log = (tmp_path / "kernels.log").read_text()
        (tmp_path / "build" / f"{text}.log").write_text(log[: log.rindex("Used")])
        inputs["path"] = "build"
    elif place == "missing file":
        inputs["policy"] = text

    assert action(inputs) == (2 if place == "missing file" else 1)
    printed = "".join(capfd.readouterr())
    assert "quoted" in printed
    assert find_commands(printed) == []
    if place != "missing file":
        assert (tmp_path / "outputs").read_text() == "sarif-file=warpfit.sarif\n"
        lines = re.split("[\r\n]", (tmp_path / "summary").read_text())
        assert not [line for line in lines if "<h1>" in line and not line.startswith("      ")]
