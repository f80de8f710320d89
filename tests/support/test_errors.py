from lexmill.support.errors import Problem, first_few


def test_the_last_problem_that_is_kept_counts_the_rest_of_its_code():
    problems = [Problem(line, "warning", code, "odd") for line, code in enumerate("abaaba")]
    kept = [(each.line, each.message) for each in first_few(problems, 2)]
    assert kept == [(0, "odd"), (1, "odd"), (2, "odd (and 2 more like it)"), (4, "odd")]
