from lexmill.support.aligning import in_tenths


def test_a_half_rounds_away_from_zero_and_zero_has_no_sign():
    assert list(map(in_tenths, [6.25, -6.25, 0.35, 7.0, -0.04])) == ["6.3", "-6.3", "0.4", "7.0", "0.0"]
