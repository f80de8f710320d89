"""The nightly run: scan, plan, execute, publish."""
