"""What holds for every test: where fixtures are compiled, and what may be skipped."""

import os
import tempfile

import pytest
from support import NO_GPU

# nvcc spends a quarter of a small file's time on the special functions of C++17, such as std::beta.
# No test uses them, so their header is made to look as if it had been included already.
NVCC_FLAG = "-D_GLIBCXX_BITS_SPECFUN_H"


def pytest_configure(config):
    """The workers inherit this environment."""
    if hasattr(config, "workerinput"):
        return
    os.environ["NVCC_APPEND_FLAGS"] = f"{os.environ.get('NVCC_APPEND_FLAGS', '')} {NVCC_FLAG}"
    if "WARPFIT_FIXTURES" not in os.environ:
        folder = tempfile.TemporaryDirectory(prefix="warpfit-fixtures-")
        config.add_cleanup(folder.cleanup)
        os.environ["WARPFIT_FIXTURES"] = folder.name
    os.environ["XDG_CACHE_HOME"] = os.path.join(os.environ["WARPFIT_FIXTURES"], "cache")


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    """Of several reasons to skip, the lack of a GPU comes first."""
    for mark in item.iter_markers("skipif"):
        if mark.kwargs.get("reason") == NO_GPU and any(mark.args):
            pytest.skip(NO_GPU)


def forbid_skip(report):
    """In CI, a skip is a failure unless the test needs a GPU that is not there."""
    if not report.skipped or os.environ.get("CI") != "true":
        return
    reason = getattr(report, "wasxfail", None)
    if reason is None:
        reason = report.longrepr[2].removeprefix("Skipped: ")
    if not reason.startswith(NO_GPU):
        vars(report).pop("wasxfail", None)
        report.outcome = "failed"
        report.longrepr = f"In CI, only the lack of a GPU may skip a test. This one: {reason}"


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_runtest_makereport():
    forbid_skip((yield).get_result())


@pytest.hookimpl(hookwrapper=True)
def pytest_make_collect_report():
    forbid_skip((yield).get_result())
