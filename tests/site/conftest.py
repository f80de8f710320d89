"""One built site for all tests that only read it."""

import pytest

from tests.site.test_contents import report


@pytest.fixture(scope="session")
def league_site(whole_league):
    return report(whole_league)
