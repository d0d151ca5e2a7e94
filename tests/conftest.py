import gc
import logging
import os

import pytest
import structlog
from hypothesis import HealthCheck, settings

# At Python's default of 700, much of the time goes to scanning objects that are still in use.
gc.set_threshold(50_000)

pytest_plugins = [
    "tests.support.access",
    "tests.support.browser",
    "tests.support.databases",
    "tests.support.fleet_server",
    "tests.support.openapi",
    "tests.support.relayed",
    "tests.support.services",
    "tests.support.stack",
    "tests.support.busy",
]

# To pytest's own log, and not to stdout, where a test may be reading a command's output.
structlog.configure(
    [structlog.processors.format_exc_info, structlog.dev.ConsoleRenderer(colors=False)],
    logger_factory=structlog.stdlib.LoggerFactory(),
)

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _logs_stay_on():
    """`tocsin doctor` turns them off, and a test that finds no secret in them would then pass."""
    yield
    logging.disable(logging.NOTSET)


def pytest_collection_finish():
    """The modules and the tests live as long as the process, so no collection need scan them."""
    gc.freeze()


def fail_skip_in_ci(report):
    """CI installs all that the tests need, so a skip there would hide a test that never runs."""
    if os.environ.get("CI") == "true" and report.skipped and not hasattr(report, "wasxfail"):
        report.outcome = "failed"
        report.longrepr = f"No test may be skipped in CI. {report.longrepr[-1]}"
    return report


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport():
    return fail_skip_in_ci((yield))


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_make_collect_report():
    return fail_skip_in_ci((yield))
