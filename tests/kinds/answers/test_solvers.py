import pytest

from tests.helpers import POSITION

A, B, C = "a@example.org", "b@example.org", "c@example.org"
CASES = {
    "namesakes": (
        [("Tile Bot", B), ("tile bot", A), ("Tile Bot", B.upper())],
        "",
        [
            (f"Tile Bot ({B})", "Tile Bot"),
            (f"Tile Bot ({A})", "Tile Bot (2)"),
            (f"Tile Bot ({B})", "Tile Bot"),
        ],
    ),
    "two spellings": ([("Tile Bot", A), ("T. Bot", A), ("", A)], "", [("Tile Bot", "Tile Bot")] * 3),
    "a name alone is its only bearer": (
        [("Tile Bot", ""), ("Tile Bot", A)],
        "",
        [("Tile Bot", "Tile Bot")] * 2,
    ),
    "a name alone is none of several": (
        [("Tile Bot", A), ("Tile Bot", B), ("Tile Bot", "anonymous")],
        "",
        [(f"Tile Bot ({A})", "Tile Bot"), (f"Tile Bot ({B})", "Tile Bot (2)"), ("Tile Bot", "Tile Bot (3)")],
    ),
    "addresses alone": ([("", B), (A, ""), (B, "")], "", [(B, "Solver 1"), (A, "Solver 2"), (B, "Solver 1")]),
    "an address in the name": ([(f"Tile Bot <{A}>", ""), ("", A)], "", [("Tile Bot", "Tile Bot")] * 2),
    "an underscore tells addresses apart": (
        [("", "a_b@example.org"), ("", "ab@example.org")],
        "",
        [("a_b@example.org", "Solver 1"), ("ab@example.org", "Solver 2")],
    ),
    "a public name that is taken": (
        [("", A), ("Solver 1", "")],
        "",
        [(A, "Solver 2"), ("Solver 1", "Solver 1")],
    ),
    "an alias of addresses": (
        [("TB", A), ("Tile Bot", B), ("Tile Bot", C), ("Tile Bot", "")],
        f'"Tile Bot" = ["{A}", "{B}"]',
        [*[("Tile Bot", "Tile Bot")] * 2, (f"Tile Bot ({C})", "Tile Bot (2)"), ("Tile Bot", "Tile Bot")],
    ),
    "an alias between addresses": ([("", B), ("", A)], f'"{B}" = "{A}"', [(A, "Solver 1")] * 2),
    "an alias between names": (
        [("TB", A), ("Tile Bot", B)],
        'TB = "Tile Bot"',
        [("Tile Bot", "Tile Bot")] * 2,
    ),
    "an alias of a shared name": (
        [("TB", A), ("TB", B)],
        'TB = "Tile Bot"',
        [(f"Tile Bot ({A})", "Tile Bot"), (f"Tile Bot ({B})", "Tile Bot (2)")],
    ),
    "an alias from a name to an address": ([("TB", ""), ("", A)], f'TB = "{A}"', [(A, "Solver 1")] * 2),
    "nobody": ([("", "")], "", [(None, None)]),
}


@pytest.mark.parametrize(("signed", "aliases", "expected"), CASES.values(), ids=CASES)
def test_each_solver_has_one_name_and_one_public_name(archive, signed, aliases, expected):
    sheet = "Name,Email,Puzzle,Answer\n" + "".join(f"{name},{email},a.cgp,-\n" for name, email in signed)
    archive.write({"a.cgp": POSITION, "sheet.csv": sheet, "lexmill.toml": f"[aliases]\n{aliases}"}).run()
    assert archive.rows("answers", "solver", "public_name") == expected
    assert "unmatched" not in archive.flaws("code")


def test_public_names_go_by_the_time_of_the_first_answer(archive):
    rows = f"2026-03-07 09:00,{A},a.cgp,-\n2026-03-07 08:00,{B},a.cgp,-\n"
    archive.write({"a.cgp": POSITION, "sheet.csv": f"Timestamp,Email Address,Puzzle,Answer\n{rows}"}).run()
    assert archive.rows("answers", "public_name") == ["Solver 2", "Solver 1"]
