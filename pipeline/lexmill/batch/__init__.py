"""The nightly run, which plans, solves and publishes. It knows no kind of input by name."""
