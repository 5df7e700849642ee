"""How long `warpfit calc` takes from start to finish, beside a program that does nothing."""

import json
import shlex
import subprocess
import tempfile

from support import WARPFIT


def main() -> None:
    calc = f"{shlex.quote(str(WARPFIT))} calc --arch sm_86 --threads 256 --registers 40"
    with tempfile.NamedTemporaryFile() as results:
        options = ["--shell=none", "--warmup=50", "--runs=500", f"--export-json={results.name}"]
        subprocess.run(["hyperfine", *options, calc, "/bin/true"], check=True, capture_output=True)
        ours, peer = (result["median"] * 1000 for result in json.load(results)["results"])
    print(
        f"calc: {ours:.2f} ms, /bin/true {peer:.2f} ms: {ours / peer:.1f} times (target 10 at most)"
    )


if __name__ == "__main__":
    main()
