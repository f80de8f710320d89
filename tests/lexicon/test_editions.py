import pytest

from lexmill.lexicon.editions import edition_of, is_same_edition


@pytest.mark.parametrize(("name", "other"), [("OWL2", "twl06"), ("CSW2019", "CSW19"), ("NWL2020", "NWL20")])
def test_an_edition_has_other_names(name, other):
    assert is_same_edition(name, other)


def test_editions_differ_by_year():
    assert not is_same_edition("CSW19", "CSW21")
    assert [edition_of(name).year for name in ("CSW19", "NWL20", "TWL98")] == [2019, 2020, 1998]
    assert edition_of("owlish") is None
