"""How large a table may be. A table from `jitpredict mine` reaches the limit at about 650,000 commits."""

from jitpredict.errors import JitError

LIMITS = {"bytes": 500_000_000, "columns": 5_000, "cells": 50_000_000}


def check_size(amount: int, unit: str) -> None:
    if amount > LIMITS[unit]:
        raise JitError(f"the table is past the limit of {LIMITS[unit]:,} {unit}; keep fewer rows or columns")
