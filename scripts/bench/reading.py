"""Time read_table beside pandas and openpyxl, and measure its memory. Part of `make bench`."""

import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any

import numpy as np
import pandas as pd

from helpers import data_path, read_table
from helpers.tables.files import MAX_CELLS
from scripts.bench.sizes import made_up_table

N_ROWS = 150_000
PEAK_MEMORY = """
import resource, sys, helpers
assert helpers.read_table(sys.argv[1]).size == int(sys.argv[2])
unit = 1 if sys.platform == "darwin" else 1024
print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit)
"""


def in_turns(path: Path, usual: Callable, turns: int, **options: Any) -> tuple[float, float]:
    """The median seconds of the usual reader and of ours, which must give the same table."""
    times = []
    for _ in range(turns):
        start, theirs = perf_counter(), usual(path, **options)
        middle, ours = perf_counter(), read_table(path)
        times.append((middle - start, perf_counter() - middle))
    pd.testing.assert_frame_equal(ours, theirs, check_dtype=False)
    return median(pair[0] for pair in times), median(pair[1] for pair in times)


def report(name: str, usual: float, ours: float) -> None:
    print(f"{name:18} read_csv {usual:.3f} s, ours {ours:.3f} s: {ours / usual:.1f} times")


def csv_files(path: Path) -> None:
    rng = np.random.default_rng(0)
    mixed, customers = made_up_table(N_ROWS), pd.read_csv(data_path("customers.csv"))
    tables: dict[str, tuple[pd.DataFrame, dict]] = {
        "customers": (customers.sample(N_ROWS, replace=True, random_state=0), {}),
        "numbers and words": (mixed, {}),
        "decimal commas": (mixed, {"sep": ";", "decimal": ","}),
        "quoted words": (mixed, {"quoting": 2}),
        "distinct decimals": (pd.DataFrame(rng.normal(size=(N_ROWS, 15))).add_prefix("x"), {}),
        "distinct integers": (
            pd.DataFrame(rng.integers(10**7, size=(N_ROWS, 15))).add_prefix("x"),
            {},
        ),
    }
    for name, (table, options) in tables.items():
        table.to_csv(path, index=False, **options)
        usual, ours = in_turns(path, pd.read_csv, 5, **options | {"quoting": 0})
        report(name, usual, ours)

    seconds = pd.to_timedelta(rng.integers(10**8, size=N_ROWS), "s")
    for name, form in {
        "ISO times": "%Y-%m-%dT%H:%M:%S",
        "day-first times": "%d/%m/%Y %H:%M",
    }.items():
        mixed.assign(at=(pd.Timestamp("2020") + seconds).strftime(form)).to_csv(path, index=False)
        report(name, *in_turns(path, pd.read_csv, 5, parse_dates=["at"], date_format=form))
    amounts = [f"${amount:,.2f}" for amount in rng.uniform(0, 1e5, N_ROWS)]
    mixed.assign(pay=amounts).to_csv(path, index=False)
    dollars = {"pay": lambda cell: float(cell[1:].replace(",", ""))}
    report("dollar amounts", *in_turns(path, pd.read_csv, 5, converters=dollars))


def workbook(path: Path) -> None:
    made_up_table(20_000).to_excel(path, index=False)
    usual, ours = in_turns(path, pd.read_excel, 3, engine="openpyxl")
    print(f"xlsx, 20,000 rows: openpyxl {usual:.2f} s, ours {ours:.2f} s: {usual / ours:.1f}x")


def memory_at_the_limit(path: Path) -> None:
    block = pd.DataFrame(np.random.default_rng(0).integers(1000, size=(10_000, 50))).add_prefix("x")
    rows = block.to_csv(index=False, header=False)
    with path.open("w", newline="") as file:
        file.writelines([block.head(0).to_csv(index=False), *[rows] * (MAX_CELLS // block.size)])
    peak = subprocess.check_output([sys.executable, "-c", PEAK_MEMORY, path, str(MAX_CELLS)])
    print(f"{MAX_CELLS:,} cells, {path.stat().st_size / 1e6:.0f} MB: peak {int(peak) / 1e9:.2f} GB")


def main() -> None:
    with TemporaryDirectory() as folder:
        csv_files(Path(folder, "table.csv"))
        workbook(Path(folder, "table.xlsx"))
        if sys.platform != "win32":  # it has no resource module
            memory_at_the_limit(Path(folder, "table.csv"))
