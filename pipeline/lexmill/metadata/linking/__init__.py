"""Linking fills the columns that depend on annotations or on the whole archive: who played, when and where.

They are worked out at publication, from the tables. So they never depend on the order of runs, and a changed
alias or date solves nothing again.
"""
