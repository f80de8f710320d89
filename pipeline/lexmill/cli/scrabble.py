"""The commands on one Scrabble file or rack: `best-move`, `score`, `review` and `rack`."""

import unicodedata
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any

import typer

import lexmill
from lexmill.cli import flags
from lexmill.cli.console import show, telling_problems
from lexmill.cli.flags import check_saving, option
from lexmill.support.errors import InputError, Problem


def best_move(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="A board file, or CGP with one position a line.")
    ],
    wordlist: flags.Wordlist = None,
    wordlist_format: flags.WordlistFormat = "auto",
    rules: flags.RulesName = None,
    leaves: flags.Leaves = None,
    top: flags.Top = None,
    rank: flags.RankBy = None,
    explain: Annotated[
        bool, typer.Option("--show", help="Draw the board, explain the score, and give equities.")
    ] = False,
    output: flags.SaveAs = None,
    item: flags.SaveItem = None,
    answers: flags.SaveAnswers = None,
    paper: flags.PaperSize = "a4",
    font: flags.Font = None,
    force: flags.Force = False,
) -> None:
    """Print the best move as (x,y,vertical,word), or an exchange as -AEI."""
    check_saving(output, force, [file, wordlist, rules, leaves], item, answers, font)
    with telling_problems(file) as on_problem:
        options: dict[str, Any] = {"wordlist_format": wordlist_format, "on_problem": on_problem}
        positions = lexmill.solve_positions(
            file, top or 1, rank or "score", wordlist, rules, leaves, **options
        )
        for position in positions:
            if not position.moves:
                on_problem(Problem(position.line, "error", "no-move", "there is no legal move"))
            for move in position.moves:
                place = f"({move.x},{move.y},{str(move.vertical).lower()},{move.word.lower()})"
                show(place if move.word else str(move))
                if explain:
                    show(move.explain())
            if explain and position.moves and (top or position.moves[0].equity is not None):
                show("\n".join([*_ranked_table(position.moves), ""]))
        if output:
            lexmill.save(positions, output, item=item, answers=answers, paper=paper, font=font, force=force)


def _ranked_table(moves: "list[lexmill.Move]") -> Iterable[str]:
    """Lay out moves as a table. A blank is in lower case, to tell apart moves that spell the same word."""
    from lexmill.support.aligning import align_columns, in_tenths

    rows = [("#", "Move", "Score", "Leave", "Equity")]
    for rank, move in enumerate(moves, 1):
        rows.append((str(rank), str(move), str(move.score), move.leave or "", in_tenths(move.equity or 0)))
    columns = list(zip(*rows, strict=True))
    return align_columns(columns[:3] if moves[0].equity is None else columns, (0, 2, 4))


def score(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A GCG or Scrabble+ log.")],
    wordlist: flags.Wordlist = None,
    wordlist_format: flags.WordlistFormat = "auto",
    rules: flags.RulesName = None,
    leaves: flags.Leaves = None,
    equity: Annotated[bool, typer.Option("--equity", help="Judge each turn by equity, not score.")] = False,
) -> None:
    """Show a game turn by turn, and its final score."""
    with telling_problems(file) as on_problem:
        for game in lexmill.read_games(
            file, wordlist, rules, leaves=leaves, wordlist_format=wordlist_format, on_problem=on_problem
        ):
            if equity and not game.leaves:
                on_problem(Problem(None, "warning", "no-leaves", "this game has no leaves; judged by score"))
            show(game.trace(equity))


def review(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A game log, CGP or a board file.")],
    wordlist: flags.Wordlist = None,
    wordlist_format: flags.WordlistFormat = "auto",
    rules: flags.RulesName = None,
    leaves: flags.Leaves = None,
    preset: Annotated[
        str | None, option("NAME", "How hard to look: quick, standard (default) or deep.")
    ] = None,
    plies: Annotated[int | None, option("N", "Turns to play after a candidate.")] = None,
    candidates: Annotated[int | None, option("N", "Moves to simulate.")] = None,
    iterations: Annotated[int | None, option("N", "Deals for a candidate.")] = None,
    nodes: Annotated[int | None, option("N", "Positions to search in an endgame.")] = None,
    no_reads: Annotated[
        bool, typer.Option("--no-reads", help="Infer nothing about the opponent's rack.")
    ] = False,
    seed: Annotated[int | None, option("N", "For other deals. Default: 0.")] = None,
    output: Annotated[
        Path | None, option("FILE", "Write the game as GCG, with the findings as notes.")
    ] = None,
    force: flags.Force = False,
) -> None:
    """Show a game's mistakes, a position's candidates, or an endgame's best line."""
    from lexmill.api.replacing import check_output
    from lexmill.kinds.gcg.writer import has_findings, without_findings
    from lexmill.store.destinations import write_to

    if output:
        check_output(output, force, reads=[file, wordlist, rules, leaves], is_own=has_findings)
    options: dict[str, Any] = {"plies": plies, "candidates": candidates, "iterations": iterations}
    options |= {"preset": preset, "reads": not no_reads}
    options |= {"nodes": nodes, "seed": seed, "leaves": leaves, "wordlist_format": wordlist_format}
    with telling_problems(file) as on_problem:
        logs, gap = [], ""
        for found in lexmill.review_each(file, wordlist, rules, on_problem=on_problem, **options):
            show(f"{gap}{found}")
            gap = "\n"
            logs += [found.gcg()] if output else []
        if output and logs:
            text = "".join(logs)
            # An earlier review may be replaced if only its findings differ: else notes or a game would go.
            check_output(output, force, is_own=lambda old: without_findings(old) == without_findings(text))
            write_to(output, text.encode())


def rack(
    context: typer.Context,
    tiles: Annotated[
        str | None, option("TILES", "The rack; ? or _ is a blank. Default: drawn at random.", "--tiles", "-t")
    ] = None,
    length: Annotated[int, option("LENGTH", "Only words so long; 0 is all.", "--length", "-l", min=0)] = 0,
    seed: Annotated[int | None, option("SEED", "For the random draw.", "--seed", "-s")] = None,
    wordlist: flags.Wordlist = None,
    wordlist_format: flags.WordlistFormat = "auto",
    rules: flags.RulesName = None,
    every: Annotated[
        bool, typer.Option("--all", help="Any extra letter; each word once, with its score.")
    ] = False,
    anagram: Annotated[
        bool,
        typer.Option("--anagram", help="No extra letter: the words of the tiles alone, the longest first."),
    ] = False,
) -> None:
    """List the words that a rack makes with one more letter, or alone."""
    from lexmill.scrabble.notation import encode_rack, written_tiles
    from lexmill.scrabble.rack_words import draw_rack
    from lexmill.scrabble.rules import open_rules

    if every and anagram:
        context.fail("--all adds a letter and --anagram none; choose one")
    rule_set = open_rules(rules or "plain")
    written = (written_tiles(unicodedata.normalize("NFC", tiles)) or tiles) if tiles else ""
    if len(rule_set.tiles.encode(written.upper())) > rule_set.rack_size:
        context.fail(f'--tiles "{tiles}" can only be {rule_set.rack_size} characters')
    try:
        held = rule_set.tiles.decode(encode_rack(written, rule_set) if tiles else draw_rack(rule_set, seed))
    except InputError as error:
        context.fail(f"--tiles: {error}")
    if anagram:
        lines = lexmill.anagrams(held, length, wordlist, rules, wordlist_format=wordlist_format)
    elif every:
        found = lexmill.rack_words(held, length, wordlist, rules, wordlist_format=wordlist_format)
        lines = [f"{used} + {extra} => {word} {score}" for word, used, extra, score in found]
    else:
        listed = lexmill.rack_combinations(held, length, wordlist, rules, wordlist_format=wordlist_format)
        lines = [f"{used} => {word}" for used, word in listed]
    numbered = (f"{n:6}: {line}" for n, line in enumerate(lines, 1))
    show("\n".join([f'Tiles = "{held}"', *numbered]).replace("?", "_"))
