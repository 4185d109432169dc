"""Find a code for "no answer", such as -99, that was read as an amount or as a class."""

from __future__ import annotations

import re

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

NEGATIVE_CODE = re.compile(r"-(9+[6789]?|88+|77+)")
POSITIVE_CODE = re.compile(r"99+[789]?|98|888+|777+")
MOST_CODES = 3  # for example "don't know", "refused" and "not asked"


def codes_for_no_answer(column: pd.Series) -> list[int]:
    """Repeated nines and the like: the only values below zero, or far above all the others."""
    values = column.dropna().unique()
    if not is_numeric_dtype(column):
        return [int(value) for value in values if NEGATIVE_CODE.fullmatch(str(value))]
    values = np.sort(values)
    low, rest = values[values < 0], values[values >= 0]
    high = [value for value in rest[-MOST_CODES:] if is_like(POSITIVE_CODE, value)]
    if len(rest := rest[: len(rest) - len(high)]) < 2:
        return []
    codes = list(low) if all(is_like(NEGATIVE_CODE, value) for value in low) else []
    # One large value may be an outlier. A code comes back.
    if high and high[0] > 2 * rest[-1] and column.isin(high).sum() > 1:
        codes += high
    return list(map(int, codes))


def is_like(code: re.Pattern, value: float) -> bool:
    return bool(code.fullmatch(f"{value:.15g}"))
