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
SET_ASIDE = "set-aside"
WORK = ".work"
