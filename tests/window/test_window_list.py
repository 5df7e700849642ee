"""The kernel list."""

from logs import BUILD, WORST_FIRST, entry


def test_rows_show_occupancy_limiter_and_findings(launch):
    window = launch()
    window.paste(BUILD + entry("_Z6spillsv", 32, spills=40))
    window.expect(
        window.rows,
        [
            ["spills", "100%", "⚠ spills · sm_86"],
            ["heavy<64>", "25%", "registers · sm_86"],
            ["medium", "66.7%", "registers · sm_86"],
            ["light", "100%", "sm_86"],
        ],
    )


def test_search_sort_and_step_by_keyboard(launch, log):
    window = launch(log)
    window.expect(window.names, WORST_FIRST)
    window.keys("alt+Down")
    window.sees("66.7% occupancy")

    window.keys("ctrl+f")
    window.type("ML::")
    window.expect(window.names, ["heavy<64>"])
    window.sees("1 of 3 kernels")
    window.type("x")
    window.sees("No kernel matches")
    window.keys("ctrl+a")
    window.type("ligh")
    window.keys("Return")
    window.sees("100% occupancy")
    window.keys("ctrl+f", "Escape")
    window.expect(window.names, WORST_FIRST)

    window.choose_from_menu("Sort", 4, "In Input Order")
    window.expect(window.names, ["light", "medium", "heavy<64>"])
    window.choose_from_menu("Sort", 3, "By Name")
    window.expect(window.names, ["heavy<64>", "light", "medium"])
    window.sees("100% occupancy")


def test_the_full_name_can_be_copied(launch, desktop, log):
    window = launch(log)
    window.press("Copy Full Name")
    window.expect(desktop.get_clipboard, "void ml::heavy<64>(float*)")


def test_names_are_never_markup(launch, tmp_path):
    name = "a&b<b>_c</i>"
    table = tmp_path / "<u>&.csv"
    table.write_text(f"name,arch,threads,registers\n{name},sm_86,64,32\n")
    window = launch(table)
    window.expect(window.names, [name])
    window.sees("<u>&.csv")
    window.press("Copy Full Name")
    window.sees(f"Copied {name}")
    window.open(tmp_path / "<i>&.log")
    window.sees("<i>&.log", "No such file")


def test_a_gpu_picks_each_kernels_build_and_marks_estimates(launch):
    window = launch()
    window.paste(entry("_Z1kv", 32, arch="sm_80") + entry("_Z1kv", 128, arch="sm_90"))
    window.expect(window.names, ["k", "k"])

    window.choose_target("h100 pcie")
    window.expect(window.rows, [["k", "25%", "registers · sm_90"]])
    window.lacks("Estimate")
    window.choose_target("tesla t4")
    window.sees("Estimate")
    window.sees("cannot load on sm_75")
    window.expect(lambda: [row[1] for row in window.rows()], ["no code"])
    window.choose_target("as compiled")
    window.expect(window.names, ["k", "k"])


def test_a_kernel_without_an_architecture_asks_for_one(launch):
    window = launch()
    window.paste("ptxas info    : Used 64 registers, 368 bytes cmem[0]\n")
    window.sees("No result")
    for page in ("map", "architectures", "curves"):
        window.act("page", repr(page))
    window.choose_target("sm_86")
    window.sees("66.7% occupancy")


def test_the_keys_go_on_from_a_kernel_far_down(launch, tmp_path):
    log = tmp_path / "build.log"
    log.write_text(
        "".join(entry(f"k{number:04}", 32 + 136 * (number == 700)) for number in range(999))
    )
    window = launch(log)
    window.sees("25% occupancy")
    window.choose_from_menu("Sort", 3, "By Name")
    window.expect(lambda: window.names()[0], "k0000")
    window.keys("ctrl+f", "Escape")
    window.wait(lambda: window.root.labels().count("k0700") == 2, "k0700 to be scrolled to")
    window.keys("Down")
    window.wait(lambda: window.root.labels().count("k0701") == 2, "k0701 to be current")


def test_a_launch_past_those_listed_can_be_shown(launch, tmp_path):
    lines = (f"k,sm_90,32,{grid},32,1,{100 - grid}\n" for grid in range(1, 23))
    table = tmp_path / "run.csv"
    table.write_text("name,arch,threads,grid_shape,registers,launches,time_ns\n" + "".join(lines))
    window = launch(table)
    window.sees("1 block of 32 threads")
    window.keys("alt+0")
    window.wait(window.kernels)
    window.keys("ctrl+f", "Return", "Right")
    window.sees("Configuration 1")
    window.keys("End")
    window.sees("22 blocks of 32 threads")
    window.keys("Up")
    window.sees("21 blocks of 32 threads")
    window.lacks("22 blocks of 32 threads")
