"""Check a reader's table and make X and y from it. docs/your-own-table.md is the manual."""

from __future__ import annotations

from collections.abc import Collection
from typing import Any

import numpy as np
import pandas as pd

from helpers.tables.columns import (
    as_features,
    describe_columns,
    find_columns,
    listing,
    plain_table,
    rows_in_words,
)
from helpers.tables.doubts import Doubts, doubt_codes
from helpers.tables.giveaways import Rows
from helpers.tables.groups import find_groups, group_codes, lies_within
from helpers.tables.recipe import Recipe
from helpers.tables.screening_notes import (
    note_on_other_group,
    notes_on_design,
    notes_on_duplicates,
    notes_on_feature,
)
from helpers.tables.size import size_fault
from helpers.tables.survey_weights import looks_like_a_weight, weight_fault
from helpers.tables.target import encode_target

UNUSABLE = {
    "row id": "it identifies rows",
    "free text": "it is free text",
    "constant": "it has one value only",
    "empty": "it is empty",
}


def prepare_table(
    table: pd.DataFrame,
    target: str,
    positive: Any = None,
    *,
    leave_out: Collection[str] = (),
    accept: Collection[str] = (),
    group: str | list[str] | None = None,
    weight: str | None = None,
) -> tuple[pd.DataFrame, pd.Series, list[str]]:
    """Make features and a 0/1 target from a table, and stop on what would mislead.

    Parameters
    ----------
    table : DataFrame
    target : str
        The column to predict.
    positive : a class, a list of classes, or a range such as "< 1500"
        What to find. It may be None for a target such as yes/no or 0/1.
    leave_out : list of str
        Columns that must not be features.
    accept : list of str
        Columns that you vouch for, so that they stop nothing.
    group, weight : str, optional
        The column shared by rows that belong together, and the survey weight. Neither becomes
        a feature. `groups_and_weights` gives their values.

    Returns
    -------
    X : DataFrame
    y : Series
    notes : list of str
        Sentences that say what was done.

    Raises
    ------
    ValueError
        If a column looks like a group or a weight, holds a code such as -99, or gives the answer
        away. The message gives the options that settle it.

    Examples
    --------
    >>> table = pd.DataFrame({"age": [20, 30, 40] * 10, "income": range(0, 3000, 100)})
    >>> X, y, notes = prepare_table(table, "income", "< 1500")
    >>> notes[0]
    "The positive class is 'income' < 1500: 15 of 30 rows (50.0%)."
    """
    attrs = getattr(table, "attrs", {})
    table, units = plain_table(table), attrs.get("units", {})
    target = one_column(table, target, "target")
    leave_out, accept = find_columns(table, leave_out), find_columns(table, accept)
    grouping = find_columns(table, group)
    weight = one_column(table, weight, "weight") if weight else None
    if target in [*grouping, weight]:
        raise ValueError(f"The target {target!r} cannot also be the group or the weight.")

    table, notes = usable_rows(table, target, weight)
    declared = Recipe.stored_in(attrs).missing
    doubt_codes(table[[target]], declared, accept)
    y, meaning = encode_target(table[target], positive, units.get(target, ""))
    groups = group_codes(table[grouping]) if grouping else None
    weights = table[weight].to_numpy(float) if weight else np.ones(len(y))
    if fault := size_fault(y, groups):
        raise ValueError(fault)
    notes += meaning + notes_on_design(table, y, grouping, groups, weight)

    others = table.drop(columns=[target, *grouping, *([weight] if weight else [])])
    description = describe_columns(others)
    weight_like = [name for name in others if looks_like_a_weight(name, others)]
    unsettled = [name for name in weight_like if name not in accept + leave_out]
    why_not = {
        name: f": {UNUSABLE[kind]}"
        for name, kind in description["kind"].items()
        if kind in ("constant", "empty") or (kind in UNUSABLE and name not in accept)
    }
    if weight:
        why_not |= dict.fromkeys(unsettled, ": it looks like another survey weight")
    why_not |= dict.fromkeys(leave_out, ", as asked")
    for name, distinct in description["distinct"].items():
        if name in why_not:
            notes.append(f"Left out {name!r}{why_not[name]}.")
        else:
            notes += notes_on_feature(table[name], distinct, name in accept)
    features = others.drop(columns=list(why_not), errors="ignore")
    if features.columns.empty:
        raise ValueError(
            f"No column is left to predict {target!r} from: any others are row ids, free text, "
            "constant, empty or left out."
        )
    X = as_features(features, units)

    doubts = Doubts(X, y, leave_out, accept)
    doubts.about_infinities()
    # A household's weight marks its rows too, so weights are not asked about twice.
    suspects = find_groups(table.drop(columns=[target, *weight_like, weight], errors="ignore"), y)
    if groups is not None:
        named_one = any(lies_within(each.codes, groups) for each in suspects)
        suspects = [each for each in suspects if not lies_within(each.codes, groups)]
        if named_one:
            notes += [note_on_other_group(each) for each in suspects if each.name not in accept]
            suspects = []
    doubts.about_groups(suspects)
    rows = Rows(y.to_numpy(), weights, groups)
    doubts.about_each_column([name for name in X if name not in unsettled], rows)
    doubts.about_weights(others[[] if weight else unsettled])
    doubts.about_all_columns(rows)
    # Last, so that accepting a top code such as 99999 cannot hide a leak in its column.
    doubt_codes(X.select_dtypes("number"), declared, accept)
    if groups is None:
        notes += notes_on_duplicates(table, description["distinct"].max())
    return X, y, notes


def groups_and_weights(
    table: pd.DataFrame, group: str | list[str] | None, weight: str | None
) -> tuple[pd.Series | None, pd.Series | None]:
    """Give each row's group and weight, to pass on as `groups=` and `weights=`.

    Parameters
    ----------
    table, group, weight
        As for `prepare_table`.

    Returns
    -------
    groups, weights : Series or None
        None where no column is named. A row with a blank group is a group of its own.

    Examples
    --------
    >>> groups, weights = groups_and_weights(pd.DataFrame({"home": ["b", "b", None]}), "home", None)
    >>> groups.tolist(), weights
    ([0, 0, 1], None)
    """
    table = plain_table(table)
    grouping = find_columns(table, group)
    return (
        pd.Series(group_codes(table[grouping]), table.index) if grouping else None,
        table[one_column(table, weight, "weight")] if weight else None,
    )


def one_column(table: pd.DataFrame, name: Any, role: str) -> str:
    if len(found := find_columns(table, name)) != 1:
        raise ValueError(f"The {role} must be one column of {listing(table.columns, 30)}.")
    return found[0]


def usable_rows(
    table: pd.DataFrame, target: str, weight: str | None
) -> tuple[pd.DataFrame, list[str]]:
    """The rows that have a target, and a weight above zero."""
    notes = []
    labelled = table[target].notna() & (table[target].astype(str).str.strip() != "")
    if not labelled.all():
        notes.append(f"Dropped {rows_in_words((~labelled).sum())} with no value for {target!r}.")
        table = table[labelled.to_numpy()]
    if weight and len(table):
        if fault := weight_fault(table[weight]):
            raise ValueError(
                f"The weight {weight!r} {fault}. A weight must be a number above zero, or 0 to "
                "drop the row. Correct the file."
            )
        if zeros := (table[weight] == 0).sum():
            notes.append(f"Dropped {rows_in_words(zeros)} with a weight of zero.")
            table = table[table[weight].to_numpy() > 0]
    return table, notes
