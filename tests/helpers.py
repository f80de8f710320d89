"""Small inputs, and a way to run a folder within the test's own process."""

import contextlib
import errno
import html
import io
import os
import re
import shutil
import zipfile
from pathlib import Path
from unittest import mock

import polars as pl

from lexmill.batch import nightly as batch
from lexmill.batch.options import RunOptions
from lexmill.batch.solve import Batch, Task, solve_batch
from lexmill.kinds.registry import SECTIONS, TABLES, kind_of
from lexmill.lexicon.indices import load_lexicon
from lexmill.lexicon.wordlist import open_wordlist
from lexmill.settings.context import Context
from lexmill.settings.resolved import ResolvedSettings
from lexmill.settings.tree import open_settings
from lexmill.store.migrations import scan_segments
from lexmill.support.disk import TEMPORARY
from lexmill.support.text import Document, column_name
from lexmill.tables.core import PROBLEMS

WORDS = "at to cat cats act acts cast scat hire editors steroid chart charts ache race care reach star rats"
HEADER = "#player1 ann Ann\n#player2 bob Bob\n"
OPEN = ">ann: ACEHRST 8G CAT +10 10\n"
GAME = HEADER + OPEN + ">bob: DEIORS? J2 EDItORS +67 67\n>ann: EHLNRSU 4I H.RE +14 24\n"
POSITION = "15/15/15/15/15/15/15/6CAT6/15/15/15/15/15/15/15 DEIORS?/ 0/10 0\n"
BOARD = "-----\n-----\n-cat-\n-----\n-----\nsto\n"
PLUS = "dim_hand=4, num_letters=18\ng1 = ['ox', 'mill']\ng2 = ['rye']\ng3 = ['a']\ng4 = ['oat']\n"
PUZZLE = "C A T X\nO X X X\nW X X X\nX D O G\nContains: CAT, COW, DOG\n"
QUICK_REVIEW = "reviews.iterations = 20\nreviews.candidates = 2\nreviews.nodes = 200\n"  # for a job file


def finished_game(first, second, first_score, second_score):
    """The same two plays every time, so only names and scores tell such games apart."""
    return (
        f"#player1 a {first}\n#player2 b {second}\n>a: ACEHRST 8G CAT +10 10\n>b: S 8G ...S +6 6\n"
        f">a: (challenge) +{first_score - 10} {first_score}\n>b: (Q) +{second_score - 6} {second_score}\n"
    )


def add_column(monkeypatch, table, name, column):
    """Give a table one more column, as a later release might."""
    columns = table.columns | {name: column}
    monkeypatch.setitem(vars(table), "columns", columns)
    monkeypatch.setitem(vars(table), "schema", pl.Schema({name: each.type for name, each in columns.items()}))
    monkeypatch.setitem(vars(table), "no_rows", table.schema.to_frame())


def lexicon_of(words, tiles, folder):
    path = folder / f"words-{len(list(folder.iterdir()))}.txt"
    path.write_text("\n".join(words), encoding="utf-8")
    return load_lexicon(open_wordlist(path, "words"), tiles)


def board_rows(cgp):
    return [re.sub(r"\d+", lambda run: "." * int(run[0]), row) for row in cgp.split("/")]


STEPS = ("replace", "rename", "link", "symlink", "fsync", "mkdir", "unlink", "rmdir")


class Killed(BaseException):
    pass


def failing_from(patch, first, names, error):
    """From the `first`th of these steps on, every one fails. After a kill, not even tidying up works."""
    calls = []

    def wrap(name, real):
        def step(*arguments, **options):
            if not (name == "mkdir" and os.path.isdir(arguments[0])):
                calls.append(name)
                if len(calls) > first:
                    raise error
            return real(*arguments, **options)

        return step

    for name in names:
        patch.setattr(os, name, wrap(name, getattr(os, name)))
    return calls


def left_by_kills(archive, **options):
    """Runs once, and then gives the output folder each state in which a kill could have left it.

    What lies inside a temporary is never looked at, so one state stands for all that differ only there.
    """
    copies, usual = {}, {name: getattr(os, name) for name in STEPS}

    def copy():
        state = frozenset(_lasting_entries(archive.out))
        if state not in copies:
            copies[state] = archive.root / f"killed-{len(copies)}"
            _copy_with_links(archive.out, copies[state])

    def watched(step):
        def after_a_copy(*arguments, **keywords):
            with mock.patch.multiple(os, **usual):
                copy()
            return step(*arguments, **keywords)

        return after_a_copy

    with mock.patch.multiple(os, **{name: watched(step) for name, step in usual.items()}):
        archive.run(**options)
    copy()
    for number, folder in enumerate(copies.values()):
        shutil.rmtree(archive.out)
        folder.rename(archive.out)
        yield number


def _lasting_entries(folder):
    for entry in os.scandir(folder) if os.path.isdir(folder) else ():
        if TEMPORARY not in entry.name:
            yield entry.path, entry.inode()
            if entry.is_dir(follow_symlinks=False):
                yield from _lasting_entries(entry.path)


def _copy_with_links(folder, copy):
    """Names of one file stay so, as they do after a real kill."""
    firsts = {}

    def copy_file(old, new):
        first = firsts.setdefault(os.stat(old).st_ino, new)
        return shutil.copy2(old, new) if first == new else os.link(first, new)

    shutil.copytree(folder, copy, symlinks=True, copy_function=copy_file, dirs_exist_ok=True)


@contextlib.contextmanager
def unreadable(monkeypatch, folder):
    def refuse(path):
        if not isinstance(path, int) and Path(path).name == folder:
            raise PermissionError(errno.EACCES, "Permission denied")
        return scandir(path)

    scandir = os.scandir
    with monkeypatch.context() as patch:
        patch.setattr(os, "scandir", refuse)
        yield


class InlinePool:
    """Solves batches in this process, which spares each test a worker's start-up."""

    def __init__(self):
        self.solved = []

    def start_one(self):
        pass

    def precompile(self, loaders):
        pass

    def solve(self, work, timeout):
        if callable(work):
            return work()
        self.solved += [task.source for task in work.tasks]
        return solve_batch(work)

    def close(self):
        pass


class Archive:
    """An input folder, a word list and an output folder."""

    def __init__(self, root: Path):
        self.root, self.inputs, self.out = root, root / "in", root / "out"
        self.inputs.mkdir(parents=True, exist_ok=True)
        self.wordlist, self.job = root / "words.txt", root / "job.toml"
        self.wordlist.write_text(WORDS)
        self.set_job("")
        self.solved, self.unpublished = [], None

    def set_job(self, text):
        self.job.write_text(f'wordlist = "words.txt"\n{text}')

    def write(self, files):
        for source, content in files.items():
            path = self.inputs / source
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return self

    def copy_from(self, other):
        """Start where a shared archive stands, which is cheaper than the runs that made it."""
        _copy_with_links(other.root, self.root)
        return self

    def run(self, *, rules=None, wordlist=None, pool=None, review_pool=None, **job):
        asked = {name: job.pop(name) for name in ("full", "accept_loss", "regenerate") if name in job}
        given = {"inputs": self.inputs, "out": self.out, "workers": 1, "write_report": False} | job
        pool = pool or InlinePool()
        tree = open_settings(SECTIONS, self.job, given, wordlist, "auto", rules)
        outcome = batch.run(RunOptions(tree, pool=pool, review_pool=review_pool or pool, **asked))
        self.solved, self.unpublished = sorted(getattr(pool, "solved", [])), None
        return outcome

    def solve(self):
        """Do only a worker's part of a run, which is all that a kind's own rows depend on."""
        tree, folder = open_settings(SECTIONS, self.job, {"inputs": self.inputs}), self.root / "batch"
        folder.mkdir(exist_ok=True)
        tasks = [Task(path.name, tree.for_file(path.name), 0, str(path)) for path in self.inputs.iterdir()]
        self.unpublished = solve_batch(Batch(tasks, folder)).segments(folder)

    left_by_kills = left_by_kills

    def table(self, name, out=None):
        if self.unpublished is None:
            rows = pl.read_parquet((out or self.out) / "latest" / name / "*.parquet")
        else:
            rows = scan_segments(
                self.unpublished, next(each for each in TABLES if each.name == name)
            ).collect()
        return rows.sort(rows.columns)

    def rows(self, name, *columns, **where):
        return _selected(self.table(name), columns, where)

    def flaws(self, *columns, **where):
        """Rows of `problems`, but for `unfinished`: most logs of the tests stop after a few turns."""
        return _selected(self.table("problems").filter(pl.col("code") != "unfinished"), columns, where)

    def tables(self, out=None):
        return {table.name: self.table(table.name, out).rows() for table in TABLES}

    def clean_tables(self, **options):
        """What a first run over the same inputs gives."""
        out, solved = self.root / f"clean-{len(list(self.root.iterdir()))}", self.solved
        self.run(out=out, accept_loss=True, **options)
        self.solved = solved
        return self.tables(out)


def _selected(rows, columns, where):
    rows = (rows.filter(**where) if where else rows).select(columns)
    return rows.rows() if len(columns) > 1 else rows.to_series().to_list()


def solved_alone(text, name="file.csv", **attachments):
    """Solve one text. Return its kind's name, its tables by name, and its problems' lines and codes."""
    document = Document(name, text)
    kind, context = kind_of(document), Context(ResolvedSettings(open_wordlist(), attachments=attachments))
    frames = {table.name: [table.schema.to_frame()] for table in (*kind.tables, PROBLEMS)}
    for table, rows in kind.solve([kind.read(document, context)]):
        frames[table.name].append(rows)
    tables = {name: pl.concat(parts) for name, parts in frames.items()}
    return kind.name, tables, [(problem.line, problem.code) for problem in context.problems]


def workbook(sheets, hidden=()):
    """The bytes of a small `.xlsx` file. `sheets` has the rows of each by its name."""
    space = "http://schemas.openxmlformats.org"

    def cell(value, x, y):
        if isinstance(value, str):
            return f'<c r="{column_name(x)}{y}" t="inlineStr"><is><t>{html.escape(value)}</t></is></c>'
        return f'<c r="{column_name(x)}{y}"><v>{value}</v></c>'

    listed = relations = ""
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as parts:
        for n, (name, rows) in enumerate(sheets.items(), 1):
            state = "hidden" if name in hidden else "visible"
            listed += f'<sheet name="{name}" sheetId="{n}" state="{state}" r:id="r{n}"/>'
            kind = f"{space}/officeDocument/2006/relationships/worksheet"
            relations += f'<Relationship Id="r{n}" Type="{kind}" Target="worksheets/sheet{n}.xml"/>'
            numbered = rows.items() if isinstance(rows, dict) else enumerate(rows, 1)
            data = "".join(
                f'<row r="{y}">{"".join(cell(v, x, y) for x, v in enumerate(row) if v is not None)}</row>'
                for y, row in numbered
            )
            parts.writestr(
                f"xl/worksheets/sheet{n}.xml", f"<worksheet><sheetData>{data}</sheetData></worksheet>"
            )
        opening = f'<workbook xmlns:r="{space}/officeDocument/2006/relationships">'
        parts.writestr("xl/workbook.xml", f"{opening}<sheets>{listed}</sheets></workbook>")
        parts.writestr("xl/_rels/workbook.xml.rels", f"<Relationships>{relations}</Relationships>")
        main = f'Type="{space}/officeDocument/2006/relationships/officeDocument" Target="xl/workbook.xml"'
        parts.writestr("_rels/.rels", f'<Relationships><Relationship Id="r" {main}/></Relationships>')
    return packed.getvalue()
