import os
import shutil
import subprocess

import pytest
from hypothesis import HealthCheck, settings

# Every run tries the same examples, and a busy machine fails none of them.
settings.register_profile(
    "repeatable", derandomize=True, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("repeatable")


def works(path):
    """Being on PATH is not enough: macOS has a `java` that only offers to install one."""
    return subprocess.run([path, "--version"], capture_output=True).returncode == 0


@pytest.fixture(scope="session")
def program():
    """Finds a program by any of its names. Without it the test is skipped, but in CI it fails."""

    def find(*names):
        for path in filter(None, map(shutil.which, names)):
            if works(path):
                return path
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up(f"needs {' or '.join(names)}, which is not installed")

    return find
