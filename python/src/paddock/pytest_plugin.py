"""The `sim` fixture, which pytest finds once the package is installed."""

import hashlib
import re
import shutil
from collections.abc import Generator, Iterator
from pathlib import Path

import pytest

from paddock.simulator import Simulator, start

# Where a test's recording goes if it fails, and whether it has.
_KEPT = pytest.StashKey[Path]()
_FAILED = pytest.StashKey[bool]()


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption(
        "--paddock-runs", default="paddock-runs", metavar="FOLDER", help="keep failed tests' recordings here"
    )


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "paddock(**flags): the arguments of paddock.start for the sim fixture")


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport(item: pytest.Item) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    report = yield
    if report.failed and report.when != "teardown" and _KEPT in item.stash:
        item.stash[_FAILED] = True
        report.sections.append(("Paddock recording", f"simcore replay {item.stash[_KEPT]}"))
    return report


@pytest.fixture
def sim(request: pytest.FixtureRequest, tmp_path_factory: pytest.TempPathFactory) -> Iterator[Simulator]:
    """A fresh world in lockstep. Its recording is kept if the test fails."""
    test = request.node
    flags = {key: value for mark in reversed(list(test.iter_markers("paddock"))) for key, value in mark.kwargs.items()}
    if "record" in flags:
        pytest.fail("the sim fixture records by itself: leave record out of the paddock mark", pytrace=False)
    recording = tmp_path_factory.mktemp("paddock") / "run.mcap"
    # The digest keeps apart tests whose names are alike once they are fit for a file.
    name = (
        re.sub(r"[^\w-]+", "_", test.name, flags=re.ASCII)[:100]
        + "-"
        + hashlib.sha256(test.nodeid.encode()).hexdigest()[:8]
    )
    kept = request.config.invocation_params.dir / request.config.getoption("--paddock-runs") / f"{name}.mcap"
    try:
        with start(record=recording, **flags) as simulator:
            test.stash[_KEPT] = kept
            yield simulator
    finally:
        if test.stash.get(_FAILED, False):
            kept.parent.mkdir(parents=True, exist_ok=True)
            shutil.move(recording, kept)
        recording.unlink(missing_ok=True)
