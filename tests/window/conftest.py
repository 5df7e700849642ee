import desktop as desktop_module
import pytest


@pytest.fixture(scope="session")
def desktop(tmp_path_factory):
    if missing := desktop_module.missing():
        pytest.skip(f"the window tests need {', '.join(missing)}")
    started = desktop_module.Desktop(tmp_path_factory.mktemp("desktop"))
    yield started
    started.close()


@pytest.fixture
def launch(desktop, tmp_path):
    """Starts windows whose home is tmp_path. Each must end cleanly, so a GTK warning fails."""
    from driver import Window  # It needs python3-gi, without which the tests are skipped.

    windows = []

    def start(*args, **options):
        windows.append(Window(desktop, tmp_path, *args, **options))
        return windows[-1]

    yield start
    for window in windows:
        window.close()
