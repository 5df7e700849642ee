"""From a project to an applied patch, on the simulated GPU. A launch there takes 2,000 ns, 1 more
for each of its 16,384 items, and 40 for each block."""

import json
import shutil
import subprocess

import pytest
from programs import SETTINGS
from support import EXAMPLES, needs
from tune.projects_to_tune import COPY_BACK, FLAGS, snapshot, write
from tune.tuning import NEEDS_SIMULATION

pytestmark = [*NEEDS_SIMULATION, needs("make", "patch")]

HEADER = "// \xe9\r\n#define TILE 128\r\n"
BODY = (
    "size_argument<<<N / TILE, TILE>>>({out, in, N, TILE});\n"
    "scale<<<N / 32, 32>>>({out, in, N});\n" + COPY_BACK
)


def total_ns(*blocks):
    return sum(2000 + 16384 + 40 * 16384 // threads for threads in blocks)


@pytest.fixture
def project(tmp_path):
    folder = write(tmp_path / "p", HEADER, BODY)
    makefile = folder / "Makefile"
    makefile.write_text(makefile.read_text().replace("app: app.cu", "app: app.cu tile.h"))
    entry = {"directory": str(folder), "file": "app.cu", "command": f"nvcc {FLAGS} -c app.cu"}
    (folder / "compile_commands.json").write_text(json.dumps([entry]))
    return folder


def tune(launch, sim, project, **fields):
    window = launch(project, command=[sim.window], env=SETTINGS)
    window.sees("2 kernels")
    window.keys("ctrl+shift+t")
    window.focus("Tune a Program")
    for name, text in ({"Program": "./app"} | fields).items():
        window.find("text box", name).call("EditableText.SetTextContents", "s", text)
    window.keys("Return")
    window.patience_s = 300  # A dozen builds, which yield to every other process.
    return window


def diff(window):
    return window.find("text.*", "Patch").text


def test_tune_apply_confirm_and_undo(launch, sim, project, desktop, tmp_path):
    before = snapshot(project)
    window = tune(launch, sim, project, Tolerance="1e-5", Budget="5m")
    window.focus("Warpfit$")
    window.sees(f"{total_ns(128, 32) / total_ns(256, 256):.2f}× as fast with this patch")
    assert "-#define TILE 128 \n+#define TILE 256 \n" in diff(window)
    assert "+scale<<<" in diff(window)
    assert snapshot(project) == before

    window.keys("ctrl+shift+t")
    window.answer("Save the Tuning?", "Cancel")
    window.lacks("Save the Tuning?")
    window.focus("Warpfit$")

    window.keys("alt+c")
    window.wait(lambda: "+#define TILE 256\r\n" in desktop.get_clipboard().replace("\n", "\r\n"))
    window.write("export-patch-to", "", project / "tile.h")
    window.sees("tile.h", "input")
    window.write("export-patch-to", "", tmp_path / "faster.patch")
    window.saved(tmp_path / "faster.patch")
    copy = shutil.copytree(project, tmp_path / "copy")
    subprocess.run(
        ["patch", "-p1", "--binary", "-i", tmp_path / "faster.patch"], cwd=copy, check=True
    )

    window.keys("alt+a")
    window.sees("Applied to 2 files")
    for name in ("app.cu", "tile.h"):
        assert (
            (project / name).read_bytes() == (copy / name).read_bytes() != before[project / name][0]
        )
    window.keys("F6")
    window.sees(
        f"took {total_ns(256, 256) / 1000:.3g} µs, against {total_ns(128, 32) / 1000:.3g} µs"
    )
    window.sees("Before and after:", "as fast")

    window.keys("alt+u")
    window.sees("Apply changes 2 files")
    assert all(path.read_bytes() == content for path, (content, _) in before.items())


def test_only_ticked_edits_are_applied_and_never_to_a_changed_file(launch, sim, project, tmp_path):
    sim.run(tmp_path, "--build", "make", "--", "./app", cwd=project)
    window = launch(tmp_path / "tuned.json")
    window.keys("alt+5")
    window.sees("as fast with this patch")
    window.write("save-to", "", tmp_path / "a.warpfit")
    window.saved(tmp_path / "a.warpfit")
    window.act("calculator")
    window.lacks("this patch")
    window.open(tmp_path / "a.warpfit")

    source, header = project / "app.cu", project / "tile.h"
    source.write_text(source.read_text() + "// more\n")
    before = snapshot(project)
    window.press("Apply")
    window.sees("app.cu has changed since the patch was made")
    assert snapshot(project) == before

    search = window.find("search box", "Search Kernels")
    window.keys("ctrl+f")
    window.wait(lambda: search.has("focused"), "the focus on the search")
    window.tab_to("check ?box", "app.cu:.*")
    window.keys("space")
    window.sees("checked only together with the others", "Apply changes 1 file")
    assert "scale<<<" not in diff(window)
    window.press("Apply")
    window.sees("Applied to 1 file")
    assert header.read_bytes() == before[header][0].replace(b"128", b"256")
    assert source.read_bytes() == before[source][0]

    # The workspace was saved before that, so only the files can tell which edits they have.
    window.act("calculator")
    window.lacks("this patch")
    window.open(tmp_path / "a.warpfit")
    window.sees("Applied to 1 file")
    assert "scale<<<" not in diff(window)
    window.press("Undo")
    window.sees("Apply changes 1 file")
    assert header.read_bytes() == before[header][0]
    window.press("Apply")
    window.sees("Applied to 1 file")

    header.write_bytes(header.read_bytes().replace(b"256", b"512"))
    window.press("Undo")
    window.sees("tile.h has changed since the patch was applied")
    assert b"512" in header.read_bytes()


def test_without_a_build_command_the_replay_s_gain_is_a_patch(launch, sim, project):
    subprocess.run(["make"], cwd=project, check=True)
    window = tune(launch, sim, project, Build="")
    window.sees("A patch of 1 edit")
    window.sees("Not yet confirmed")
    window.sees(f"Apply changes 1 file in {project}.")
    assert "+scale<<<" in diff(window)
    window.focus("Warpfit$")
    window.keys("alt+6")
    window.sees("Defined at app.cu")


def test_a_bad_option_or_a_failed_build_says_why(launch, sim, project):
    window = tune(launch, sim, project, Tolerance="1,5")
    window.sees("Tolerance is “1,5”")
    window.press("Cancel")
    window.focus("Warpfit$")
    window.act(
        "start", f"(uint32 0, ['./app', '', '{project}', '', '', '', 'echo no; false', '', ''])"
    )
    window.sees("The build failed, so the program was not run.")
    assert window.find("text.*", "Program Output").text == "no\n"


def test_proved_advice_is_a_patch_without_a_gpu(launch, tmp_path):
    source = tmp_path / "tiled.cu"
    shutil.copy(EXAMPLES / "tiled.cu", source)
    window = launch("--arch", "sm_90", source)
    window.sees("Cannot launch on sm_90")
    window.keys("alt+5")
    window.press("Patch Without a GPU")
    window.sees("nothing was timed")
    window.press("Apply")
    window.sees("% occupancy")
    assert "__launch_bounds__(1024) product" in source.read_text()
    window.press("Undo")
    window.sees("Cannot launch on sm_90")
