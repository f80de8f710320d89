import argparse
import compileall
import tempfile
from pathlib import Path

import pipeline
from benchmarks import desk, engine, equity, growth, report, review, scale, startup, wordsearch
from benchmarks.measure import hardware

NAMES = (
    "engine",
    "equity",
    "review",
    "endgames",
    "startup",
    "scale",
    "growth",
    "report",
    "wordsearch",
    "desk",
)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks")
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"{', '.join(NAMES)}; default: all")
    parser.add_argument("--positions", type=Path, help="a CGP file, in place of the bots' positions")
    parser.add_argument("--endgames", type=Path, help="likewise, for endgames")
    parser.add_argument("--magpie", type=Path, help="an existing MAGPIE folder, with bin/magpie and data/")
    parser.add_argument(
        "--magpie-lexicon", default="CSW21", help="the name under which it has our default list"
    )
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - set(NAMES):
        parser.error(f"no such benchmark: {', '.join(sorted(unknown))}")
    peer = arguments.magpie and engine.Magpie(arguments.magpie.resolve(), arguments.magpie_lexicon)
    benchmarks = {
        "engine": lambda work: engine.main(work, arguments.positions, peer),
        "equity": lambda work: equity.main(arguments.positions, peer),
        "review": lambda work: review.main(work, peer),
        "endgames": lambda work: review.endgames(arguments.endgames, peer),
        "startup": startup.main,
        "scale": scale.main,
        "growth": growth.main,
        "report": report.main,
        "wordsearch": lambda work: wordsearch.main(),
        "desk": desk.main,
    }
    compileall.compile_dir(pipeline.__path__[0], quiet=1)  # as pip does, but not for an editable install
    print(hardware())
    for name in arguments.names or NAMES:
        print(f"\n== {name}", flush=True)
        with tempfile.TemporaryDirectory() as work:
            benchmarks[name](Path(work))


if __name__ == "__main__":
    main()
