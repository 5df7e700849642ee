"""The Kernels page."""

import json

from logs import BUILD, HEAVY, entry
from support import EXAMPLES, ROOT

TIMED = """name,arch,threads,grid_shape,registers,launches,time_ns
solve,sm_90,256,1000,168,10,5000
"void soft<128, float>(float*)",sm_90,128,2000,32,1,3000
"void soft<256, float>(float*)",sm_90,256,2000,64,1,4000
copy,sm_90,64,9000,16,3,1500
copy,sm_90,32,9000,16,1,500
"""


def show_table(launch, tmp_path, text=TIMED):
    (tmp_path / "run.csv").write_text(text)
    window = launch("run.csv")
    window.sees("run.csv")
    window.keys("alt+0")
    window.wait(window.kernels)
    return window


def test_a_log_has_only_the_columns_that_it_fills(launch):
    window = launch()
    window.keys("alt+0")
    window.sees("No Kernels Yet")
    window.paste(BUILD + entry("_Z6spillsv", 32, spills=40))
    window.expect(lambda: window.column("Kernel"), ["spills", "heavy<64>", "medium", "light"])
    spills, heavy, *_ = window.kernels()
    assert (spills["Spills"], spills["Findings"]) == ("80 B", "spills")
    assert heavy.pop("Grid × block").endswith(", if any size works")
    assert heavy == {
        "Kernel": "heavy<64>",
        "Regs": "168",
        "Shared": "0",
        "Spills": "0",
        "Occupancy": "25%",
        "Limited by": "registers",
        "Findings": " ",
    }

    window.paste(HEAVY.replace("168", "64"))
    window.expect(lambda: window.column("Change"), ["▲ better"])


def test_a_tuned_trace_has_times_freedom_and_gains(launch):
    saved = json.loads((EXAMPLES / "tuned.json").read_text())
    [diffuse] = [row for row in saved["kernels"] if "diffuse" in row["name"]]
    window = launch()
    window.keys("alt+0")
    window.press("See a Recorded Run")
    first = window.wait(
        lambda: (lines := window.kernels()) and lines[0].get("Block size") and lines[0]
    )
    assert (first["Kernel"], first["Grid × block"], first["Block size"]) == (
        "diffuse",
        "512x512 × 8x8",
        "free",
    )
    assert first["Share"] == f"{round(diffuse['time_percent'], 1):g}%"
    assert first["Tuned"] == f"{diffuse['tuning']['speedup']:.2f}×"

    window.keys("ctrl+f", "Return", "Return")
    window.sees("Tune This Kernel")


def test_templates_and_launches_open_by_keyboard(launch, tmp_path):
    window = show_table(launch, tmp_path)
    window.expect(lambda: window.column("Kernel"), ["soft<…> ×2", "solve", "copy"])
    assert window.column("Share") == ["50%", "35.7%", "14.3%"]
    assert window.column("Regs") == ["32–64", "168", "16"]

    window.keys("ctrl+f", "Return", "Right")
    window.expect(lambda: window.column("Kernel")[1:3], ["<256, float>", "<128, float>"])
    window.keys("Down", "Down")
    window.sees("100% occupancy · 16 blocks")
    window.keys("Left", "Left", "Down", "Down", "Right")
    window.expect(lambda: window.column("Grid × block")[3:], ["9,000 × 64", "9,000 × 32"])
    window.keys("Down", "Down")
    window.sees("50% occupancy · 32 blocks")

    window.keys("alt+g")
    window.expect(
        lambda: window.column("Kernel")[:3], ["solve", "soft<256, float>", "soft<128, float>"]
    )


def test_the_pointer_opens_and_sorts(launch, tmp_path):
    window = show_table(launch, tmp_path)
    window.click(window.find("label", "soft<…> ×2"), across=0.02, down=0.9)
    window.expect(lambda: len(window.kernels()), 5)
    window.click(window.find("label", "Regs"))
    window.expect(lambda: window.column("Regs"), ["168", "32–64", "64", "32", "16"])
    window.click(window.find("label", "Regs"))
    window.expect(lambda: window.column("Regs"), ["16", "32–64", "32", "64", "168"])
    # GTK remembers the columns that were clicked before, and only the last may count.
    window.click(window.find("label", "Time"))
    window.expect(lambda: window.column("Regs"), ["32–64", "64", "32", "168", "16"])


def test_search_sort_and_export_a_selection(launch, tmp_path):
    window = show_table(launch, tmp_path)
    window.choose_from_menu("Sort", 1, "Kernel")
    window.expect(lambda: window.column("Kernel"), ["copy", "soft<…> ×2", "solve"])
    window.keys("ctrl+f")
    window.type("float")
    window.expect(lambda: window.column("Kernel"), ["soft<…> ×2", "<128, float>", "<256, float>"])
    window.sees("2 of 4 kernels")

    window.keys("Return")
    window.sees("soft<128, float>")
    window.act("export-scope", "'selected'")
    window.write("export-to", "json", tmp_path / "out.json")
    window.saved(tmp_path / "out.json")
    rows = json.loads((tmp_path / "out.json").read_text())["kernels"]
    assert [row["threads"] for row in rows] == [128, 256]


def test_a_refused_launch_comes_first(launch):
    window = launch(ROOT / "tests" / "data" / "traces" / "refused.json")
    window.sees("refused.json")
    window.keys("alt+0")
    window.expect(lambda: window.column("Occupancy")[:1], ["fails"])
    assert window.column("Findings")[0].startswith("refused")


def test_a_long_list_is_rebuilt_and_keeps_its_place(launch, tmp_path):
    log = tmp_path / "build.log"
    kernels = [entry(f"k{number:04}", 32) for number in range(3000)]
    log.write_text("".join(kernels))
    window = launch(log)
    window.sees("3,000 kernels")
    window.keys("ctrl+f")
    window.type("k2990")
    window.expect(window.names, ["k2990"])
    window.keys("Return")
    window.wait(lambda: window.root.labels().count("k2990") == 2, "k2990 to be current")

    kernels[2990] = entry("k2990", 168)
    log.write_text("".join(kernels))
    window.sees("Worse than the build before", "registers 32 → 168")
    window.choose_target("sm_89")
    window.sees("sm_89 · Ada")
    window.expect(lambda: window.root.labels().count("k2990"), 2)


def test_columns_come_and_go_in_their_places(launch, tmp_path):
    window = show_table(launch, tmp_path)
    window.paste("".join(entry(f"k{number:02}", 168) for number in range(40)))

    def first(*titles):
        return [window.column(title)[:1] for title in titles]

    window.expect(lambda: first("Time", "Regs", "Spills"), [[None], ["168"], ["0"]])
    window.paste(TIMED)
    window.expect(lambda: first("Share", "Regs", "Spills"), [["50%"], ["32–64"], [None]])


def test_kernels_and_groups_that_cannot_load_show_no_occupancy(launch, tmp_path):
    window = show_table(launch, tmp_path)
    window.choose_target("tesla t4")
    window.expect(lambda: window.column("Occupancy"), ["no code"] * 3)
