import argparse
import compileall
import tempfile
from pathlib import Path

import lexmill
from benchmarks import (
    bucket,
    desk,
    effort,
    engine,
    filters,
    growth,
    peer,
    picks,
    pre_endgames,
    reads,
    report,
    review,
    scale,
    sheets,
    startup,
    strength,
    verdicts,
    wordsearch,
)
from benchmarks.magpie import Magpie
from benchmarks.measure import hardware
from benchmarks.selfplay import play_games

NAMES = (
    *("engine", "peer", "picks", "endgames", "pre_endgames", "review", "verdicts", "reads", "effort"),
    *(
        "strength",
        "startup",
        "scale",
        "sheets",
        "bucket",
        "growth",
        "filters",
        "report",
        "wordsearch",
        "desk",
    ),
)


def positions(file: Path | None) -> list[str]:
    """The file's if there is one, else the bots'."""
    games = [] if file else play_games([(0.7, 0.7)] * 2000, seed=1)
    return file.read_text().splitlines() if file else [line for game in games for line in game.positions]


def endgames(file: Path | None) -> list[str]:
    lines = positions(file)
    return lines if file else [line for line in lines[:800] if len(review.situation(line).unseen) <= 4]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks")
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"{', '.join(NAMES)}; default: all")
    parser.add_argument("--positions", type=Path, help="a CGP file, in place of the bots' positions")
    parser.add_argument("--endgames", type=Path, help="likewise, for endgames")
    parser.add_argument("--key", type=Path, help="pre-endgames with their best chances, as JSON")
    parser.add_argument("--games", type=Path, help="a folder of logs, in place of the bots' games")
    parser.add_argument("--preset", default="quick", help="of the bot that follows the review")
    parser.add_argument("--pairs", type=int, default=strength.PAIRS, help="of games that it plays")
    parser.add_argument("--earlier", type=Path, help="the lexmill command of an earlier release")
    parser.add_argument("--scale-games", type=int, default=scale.GAMES, help="the size of that archive")
    parser.add_argument("--report-games", type=int, default=report.GAMES, help="the size of that archive")
    parser.add_argument("--weed", type=Path, help="the program of SeaweedFS, an S3 server")
    parser.add_argument("--bucket-games", type=int, default=bucket.GAMES, help="the size of its archive")
    parser.add_argument("--magpie", type=Path, help="an existing MAGPIE folder, with bin/magpie and data/")
    parser.add_argument(
        "--magpie-lexicon", default="CSW21", help="the name under which it has our default list"
    )
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - set(NAMES):
        parser.error(f"no such benchmark: {', '.join(sorted(unknown))}")
    magpie = arguments.magpie and Magpie(arguments.magpie.resolve(), arguments.magpie_lexicon)
    benchmarks = {
        "engine": lambda work: engine.main(positions(arguments.positions)),
        "peer": lambda work: (
            peer.main(work, magpie, positions(arguments.positions), endgames(arguments.endgames))
            if magpie
            else print("needs --magpie")
        ),
        "picks": lambda work: (
            picks.main(work, magpie, peer.to_simulate(positions(arguments.positions)))
            if magpie
            else print("needs --magpie")
        ),
        "endgames": lambda work: review.endgames(endgames(arguments.endgames), magpie),
        "pre_endgames": lambda work: (
            pre_endgames.main(arguments.key, magpie)
            if magpie and arguments.key
            else print("needs --magpie and --key")
        ),
        "review": review.main,
        "verdicts": lambda work: verdicts.main(work, arguments.games),
        "reads": lambda work: reads.main(work, arguments.games),
        "effort": lambda work: effort.main(),
        "strength": lambda work: strength.main(arguments.preset, arguments.pairs),
        "startup": startup.main,
        "scale": lambda work: scale.main(work, arguments.earlier, arguments.scale_games),
        "sheets": sheets.main,
        "bucket": lambda work: (
            bucket.main(work, arguments.weed.absolute(), arguments.bucket_games)
            if arguments.weed
            else print("needs --weed")
        ),
        "growth": growth.main,
        "filters": filters.main,
        "report": lambda work: report.main(work, arguments.earlier, arguments.report_games),
        "wordsearch": lambda work: wordsearch.main(),
        "desk": desk.main,
    }
    compileall.compile_dir(lexmill.__path__[0], quiet=1)  # as pip does, but not for an editable install
    print(hardware())
    for name in arguments.names or NAMES:
        print(f"\n== {name}", flush=True)
        with tempfile.TemporaryDirectory() as work:
            benchmarks[name](Path(work))


if __name__ == "__main__":
    main()
