"""What an output folder holds. docs/nightly.md describes each; other programs depend on them."""

MARKER = "lexmill-store.json"
SNAPSHOTS = "snapshots"
LATEST = "latest"
CURRENT = "CURRENT.txt"
RUNS = "runs"
INDICES = "indices"
GENERATED = "generated"
REPORT = "report"
REPORT_LIST = "lexmill-report.json"  # in REPORT
LEADERBOARDS = "leaderboards"  # likewise
SET_ASIDE = "set-aside"
WORK = ".work"
BATCHES = "batches"  # in WORK, where workers write...
FINDINGS = "findings"  # ...and where reviews wait
