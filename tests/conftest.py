import os

import pytest


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    """CI installs every tool, so a test that skips there has failed. Only data that is not ours may be absent."""
    report = yield
    if os.environ.get("CI") and report.skipped and "optional data:" not in str(report.longrepr):
        report.outcome = "failed"
        report.longrepr = f"skipped in CI: {report.longrepr}"
    return report
