"""Errors as lesson 10 shows them: a few lines, with the setting to paste and no traceback."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from helpers._support.progress_bar import working
from helpers.tables.errors import NeedsSetting

HOW_TO_PASTE = "Paste {} at the end of the Settings cell, then run all the cells."


class Stopped(ValueError):
    """An error whose cause is in the settings or the file, so the code's lines would not help."""

    def _render_traceback_(self) -> list[str]:  # IPython shows this in place of a traceback
        return str(self).splitlines()


@contextmanager
def step(label: str, **options_setting: dict[str, Any]) -> Iterator[None]:
    """Show a progress bar while a block runs, and give its errors as short messages.

    Parameters
    ----------
    label : str
        What the block does.
    **options_setting
        The setting that holds the block's options, as in `READ_OPTIONS=READ_OPTIONS`. Without
        one, each option is a setting of its own, in capitals.

    Examples
    --------
    >>> try:
    ...     with step("Checking"):
    ...         raise NeedsSetting("'home' repeats.", [("If it is a group", {"group": "home"})])
    ... except ValueError as error:
    ...     print(str(error).splitlines()[-1])
    GROUP = 'home'
    """
    try:
        with working(label):
            yield
    except NeedsSetting as error:
        how = HOW_TO_PASTE.format("one of these lines" if len(error.cures) > 1 else "this line")
        lines = [error.problem, "", how] if error.cures else [error.problem]
        for when, cure in error.cures:
            lines += ["", f"# {when}:", line_to_paste(cure, options_setting)]
        raise Stopped("\n".join(lines)) from None
    except (ValueError, TypeError, OSError, ImportError) as error:
        raise Stopped(str(error)) from error


def line_to_paste(cure: dict[str, Any], options_setting: dict[str, dict[str, Any]]) -> str:
    if "missing" in cure and not options_setting:  # the screening's one cure for the reader
        return f"READ_OPTIONS['missing'] = {cure['missing']!r}"
    settings = {name: options | cure for name, options in options_setting.items()}
    settings = settings or {option.upper(): value for option, value in cure.items()}
    return "; ".join(f"{name} = {value!r}" for name, value in settings.items())
