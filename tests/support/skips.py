"""`pytest --only-gpu-skips`: in CI, a test that is skipped for any other reason is a failure."""

import pytest


def pytest_addoption(parser):
    parser.addoption("--only-gpu-skips", action="store_true", help="fail any skipped test not marked gpu")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if not item.get_closest_marker("gpu"):
        _fail_if_skipped(item.config, report)
    return report


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    report = yield
    _fail_if_skipped(collector.config, report)
    return report


def _fail_if_skipped(config, report):
    if report.skipped and not hasattr(report, "wasxfail") and config.getoption("only_gpu_skips"):
        report.outcome = "failed"
        report.longrepr = f"Only GPU tests may be skipped here. {report.longrepr[2]}"
