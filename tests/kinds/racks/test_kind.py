def test_one_rack_a_line(archive):
    archive.write({"r.RACKS": "My racks\n# comment\nRack: c a\nABCDEFGHI\nnot a rack here\nt_\n"}).run()
    assert archive.rows("rack_words", "word", "tiles", "extra", "score", item=0) == [
        ("ACT", "AC", "T", 5),
        ("AT", "A", "T", 2),
        ("CAT", "AC", "T", 5),
    ]
    assert archive.rows("rack_words", "rack", "tiles", "extra", "score", item=2, word="CAT") == [
        ("T?", "T?", "C", 4)
    ]
    assert archive.rows("problems", "line", "severity") == [(4, "error"), (5, "error")]
