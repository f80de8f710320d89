"""The commands: parse, call, print. Heavy imports happen inside each command, so `--help` is quick."""
