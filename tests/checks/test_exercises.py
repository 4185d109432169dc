"""Every check passes its solution, and turns down blanks and plausible mistakes with a reason."""

import re
import tomllib
from copy import deepcopy
from functools import cache
from runpy import run_path

import numpy as np
import pandas as pd
import pytest
from sklearn.pipeline import Pipeline

from helpers.checks import checker
from helpers.checks.feedback import Answer, NotYet, judge
from helpers.checks.lesson_09 import judge_memo
from scripts.notebooks.exercises import has_tag
from scripts.notebooks.files import ROOT, read, solutions

SOLUTIONS = solutions()
NOTEBOOK_OF = {
    label: path
    for path in SOLUTIONS
    for cell in read(path).cells
    for label in re.findall(r"^## Exercise (\w+\.\d+): ", cell.source, re.MULTILINE)
}
LABELS = list(NOTEBOOK_OF)

# An attempt is the solution's answer cell with one piece of text replaced. A row of MISTAKES has
# the exercise, that text, its replacement, and part of the reason that it must get. A row of
# OTHER_METHODS has the first three, and must be right.
ATTEMPTS = [run_path(path) for path in sorted(ROOT.glob("tests/checks/attempts/*.py"))]
MISTAKES = [row for attempts in ATTEMPTS for row in attempts["MISTAKES"]]
OTHER_METHODS = [row for attempts in ATTEMPTS for row in attempts["OTHER_METHODS"]]
DECIMALS = {"4.3": 4}  # where the task asks for more than three
# The wrong 0.390 is also the right 0.391 at two decimals. It passes, with a warning.
ROUNDING_HIDES = {("9.2", "cutoff")}
TYPED = tomllib.loads((ROOT / "tests/checks/typed_answers.toml").read_text(encoding="utf-8"))


@cache
def worked(path):
    """For each exercise: its answer cell, its check cell, and the variables once they have run."""
    namespace, found, previous = {}, {}, None
    for cell in read(path).cells:
        if cell.cell_type == "code" and not has_tag(cell, "explanation"):
            if label := re.match(r'check\(\s*"(.*?)"', cell.source):
                found[label[1]] = previous, cell.source, dict(namespace)
            else:
                exec(previous := cell.source.replace("start_lesson()", ""), namespace)
    return found


def attempt(label, old="", new="", **typed):
    answer, check, namespace = worked(NOTEBOOK_OF[label])[label]
    assert old in answer
    copies = {
        n: deepcopy(v) for n, v in namespace.items() if isinstance(v, pd.DataFrame | Pipeline)
    }
    namespace = {**namespace, **copies, "check": verdict_of}  # a mistake may change them
    if old:
        exec(answer.replace(old, new), namespace)
    return eval(check, {**namespace, **typed})


def verdict_of(label, *givens, **answers):
    return judge(checker(label), givens, answers)


def is_right(verdict):
    return not verdict.startswith("not ") and "right" in verdict and "unrounded" not in verdict


@pytest.mark.parametrize("label", LABELS)
def test_the_solution_is_right_and_no_known_mistake_passes_or_gets_anothers_reason(
    label, monkeypatch
):
    """Hand in each wrong value that the check lists, unrounded and at three decimals."""
    calls, expect = [], Answer.expect

    def spy(answer, right, hint, mistakes=None, *more, **options):
        calls.append((answer.name, right, mistakes or {}, more, options))
        expect(answer, right, hint, mistakes, *more, **options)

    monkeypatch.setattr(Answer, "expect", spy)
    assert is_right(attempt(label))

    # A function is tried on several cases, so it is enough that one of them exposes a mistake.
    exposed = {}
    for name, right, mistakes, more, options in calls:
        for message, wrong in mistakes.items():
            forms = [np.ravel(wrong), np.ravel(wrong).round(DECIMALS.get(label, 3))]
            reasons = []
            for answer in [Answer("x", form) for form in forms]:
                try:
                    expect(answer, right, "", mistakes, *more, **options)
                    if not (answer.doubts and (label, name) in ROUNDING_HIDES):
                        reasons.append("passes as right")
                except NotYet as reason:
                    reasons.append(str(reason))
            exposed.setdefault((re.sub(r"\(.*\)", "", name), message), []).append(set(reasons))
    assert not {key: seen for key, seen in exposed.items() if {f"`x` {key[1]}"} not in seen}


@pytest.mark.parametrize(
    ("machine", "label"), [(machine, label) for machine in TYPED for label in TYPED[machine]]
)
def test_right_numbers_typed_on_any_machine_stay_right(machine, label):
    assert is_right(attempt(label, **TYPED[machine][label]))


def test_a_memo_is_never_called_right():
    figures = "{missed} {price:.0f} [{low:.0f},{high:.0f}]"
    verdict = attempt("9.4", "print(memo)", f'memo = "blah " * 80 + f"{figures}"')
    assert verdict.startswith("the card, the price and the verdict are right")
    assert "Not checked: what the memo says" in verdict


@pytest.mark.parametrize(
    ("text", "figure", "counts"),
    [
        ("[3,68]", 68, True),
        ("(-3,168)", 168, True),
        ("3,68", 3, True),
        ("16-82.", 82, True),
        ("1,054", 1054, True),
        ("1,054", 54, False),
        ("1,154", 154, False),
        ("0.54", 54, False),
    ],
)
def test_figures_are_found_in_a_memo(text, figure, counts):
    verdict = judge(lambda x: judge_memo(x, {"it": figure}), (), {"x": "word " * 80 + text})
    assert (verdict == "right.") == counts


@pytest.mark.parametrize(("label", "old", "new", "reason"), MISTAKES)
def test_a_mistake_gets_its_own_reason(label, old, new, reason):
    verdict = attempt(label, old, new)
    assert verdict.startswith("not yet, because") and reason in verdict


@pytest.mark.parametrize(("label", "old", "new"), OTHER_METHODS)
def test_another_correct_method_is_right(label, old, new):
    assert is_right(attempt(label, old, new))


@pytest.mark.parametrize("path", SOLUTIONS, ids=lambda path: path.stem)
def test_an_untouched_notebook_runs_and_is_not_attempted(path, capsys):
    namespace = {}
    for cell in read(ROOT / "notebooks/exercises" / path.name).cells:
        if cell.cell_type == "code":
            exec(cell.source.replace("start_lesson()", ""), namespace)
    verdicts = re.findall(r"^Exercise (\S+): (.*)", capsys.readouterr().out, re.MULTILINE)
    assert verdicts == [
        (label, "not attempted yet.") for label in LABELS if NOTEBOOK_OF[label] == path
    ]


def test_every_lesson_has_exercises_and_every_exercise_has_a_mistake():
    assert all(f"{lesson}.4" in LABELS for lesson in range(15) if lesson != 10)
    assert {row[0] for row in MISTAKES} == set(LABELS)


def test_the_manual_lists_every_exercise():
    manual = (ROOT / "docs/exercises.md").read_text(encoding="utf-8")
    assert re.findall(r"^\| Exercise (\S+) ", manual, re.MULTILINE) == LABELS
