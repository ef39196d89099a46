import tomllib

import pytest


@pytest.fixture(scope="session")
def project(pytestconfig):
    """The [project] table of pyproject.toml."""
    return tomllib.loads(pytestconfig.inipath.read_text("utf-8"))["project"]
