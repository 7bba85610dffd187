import pytest

from tests.support.hub import installation, why_not


@pytest.fixture(scope="session")
def installed():
    """For `classroom(installed)`. Installing is the slowest part of making a Hub."""
    if reason := why_not():
        pytest.skip(reason)
    with installation() as env:
        yield env
