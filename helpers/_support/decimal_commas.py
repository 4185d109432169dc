"""Point out a number typed as 2,5. Python takes it for a pair, and fails only in a later cell."""

from __future__ import annotations

import re
import sys
from typing import Any

from helpers._support.progress_bar import current_shell

DECIMAL_COMMA = re.compile(r"^(\w+) *= *(-?\d+),(\d+) *(?:#.*)?$", re.MULTILINE)


def point_out_commas(outcome: Any) -> None:
    source = outcome.info.raw_cell if outcome else ""
    for name, whole, decimals in DECIMAL_COMMA.findall(source):
        print(
            f"Python does not read {whole},{decimals} as one number. Use a decimal point, as in "
            f"{name} = {whole}.{decimals}, and no mark between thousands.",
            file=sys.stderr,
        )


def watch_for_commas() -> None:
    if shell := current_shell():
        shell.events.register("post_run_cell", point_out_commas)  # a second time does nothing
