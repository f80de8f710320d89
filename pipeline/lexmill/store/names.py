"""What an output folder holds. docs/nightly.md describes each; other programs depend on them."""

MARKER = "lexmill-store.json"
SNAPSHOTS = "snapshots"
LATEST = "latest"
CURRENT = "CURRENT.txt"
RUNS = "runs"
INDICES = "indices"
GENERATED = "generated"
REPORT = "report"
PRIVATE = "private"
PREVIEW = "preview"
SITES = (REPORT, PRIVATE, PREVIEW)
REPORT_LIST = "lexmill-report.json"  # in each site
LEADERBOARDS = "leaderboards"  # likewise
KEPT = "kept"
SET_ASIDE = "set-aside"
WORK = ".work"
BATCHES = "batches"  # in WORK, where workers write...
FINDINGS = "findings"  # ...and where reviews wait
