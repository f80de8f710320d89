"""One built site for all tests that only read it."""

import pytest

from tests.league import LEAGUE, publish
from tests.site.test_contents import report


@pytest.fixture(scope="session")
def whole_league(tmp_path_factory):
    return publish(tmp_path_factory.mktemp("league"), LEAGUE)


@pytest.fixture(scope="session")
def league_site(whole_league):
    return report(whole_league)
