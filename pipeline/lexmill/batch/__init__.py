"""The nightly run: plan, execute, publish. It knows no kind by name."""
