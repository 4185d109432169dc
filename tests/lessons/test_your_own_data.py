"""Run lesson 10's own cells on other files and settings, as a student would."""

import html
import re
import subprocess
import sys
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook

import helpers
from helpers.tables.messages import Stopped
from helpers.tables.settings import RESULTS, SETTINGS, find_file
from scripts.notebooks.files import ROOT, read

plt.switch_backend("agg")
LESSON = read(ROOT / "notebooks" / "10_your_own_data.ipynb")
SETTINGS_CELL, *CELLS = (
    c.source for c in LESSON.cells if c.cell_type == "code" and c.id != "setup"
)


@pytest.fixture(autouse=True)
def quick_and_in_an_empty_folder(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("helpers.plots.start_lesson", lambda **_: None)  # it would outlast the test
    monkeypatch.setattr("helpers.plots.show", lambda alt: plt.close("all"))
    monkeypatch.setattr("helpers.make_forest", partial(helpers.make_forest, n_estimators=20))
    monkeypatch.setattr("helpers.race", partial(helpers.race, n_jobs=1))
    monkeypatch.setattr("helpers.compare", partial(helpers.compare, n_resamples=200))


def run_lesson(*lines, until=None):
    """Run the lesson with these lines at the end of its Settings cell. Return its variables."""
    names = {"display": print}
    for source in ["\n".join([SETTINGS_CELL, *lines]), *CELLS]:
        exec(source, names)
        if until in names:
            break
    return names


def saved(table, positive=1, name="table.csv"):
    table.to_csv(name, index=False)
    return f"FILE = {name!r}; TARGET = 'poor'; POSITIVE = {positive!r}"


def lines_to_paste(*lines):
    with pytest.raises(Stopped) as stop:
        run_lesson(*lines)
    assert len(str(stop.value).splitlines()) <= 16
    return re.findall(r"^[A-Z_]+(?:\['missing'\])? = .*", str(stop.value), re.MULTILINE)


def survey(n_rows=400):
    rng = np.random.default_rng(0)
    age = rng.integers(18, 90, n_rows)
    return pd.DataFrame(
        {
            "id": np.arange(n_rows),
            "età $<b>$": age,
            "spesa": (rng.random(n_rows) * 2000).round(2),
            "città": rng.choice(["Forlì", "None", "Cantù"], n_rows),
            "data": pd.Timestamp("2024-01-01") + pd.to_timedelta(age * 3 % 41, "D"),
            "nota": [f"visita numero {k} fatta a casa" for k in range(n_rows)],
            "poor": np.where(rng.random(n_rows) < np.where(age > 65, 0.6, 0.08), "sì", "no"),
        }
    )


def members(n_homes=200, size=4):
    rng = np.random.default_rng(0)
    homes = pd.DataFrame({"home": range(n_homes), "poor": np.arange(n_homes) % 2})
    homes[["rent", "area"]] = rng.normal(500, 99, (n_homes, 2))
    return homes.loc[homes.index.repeat(size)]


def test_an_italian_export_gives_the_same_results_as_a_workbook():
    survey().to_excel("clean.xlsx", index=False)
    text = survey().to_csv(index=False, sep=";", decimal=",", date_format="%d/%m/%Y")
    content = f"Indagine 2024\n\n{text}".replace("\n", "\r\n").encode("cp1252")
    Path("export.csv").write_bytes(content)
    clean, export = (
        run_lesson(f"FILE = {name!r}; TARGET = 'Poor'; POSITIVE = 'SÌ'")
        for name in ("clean.xlsx", "export.csv")
    )
    assert export["result"].table.equals(clean["result"].table)
    assert list(export["X"]) == ["età $<b>$", "spesa", "città", "data"]
    assert export["importance"].index[0] == "età $<b>$"
    assert html.escape("età $<b>$") in export["card"].html
    assert Path("export.csv").read_bytes() == content
    assert sorted(path.name for path in Path().iterdir()) == ["clean.xlsx", "export.csv"]
    made = {name for name, value in export.items() if isinstance(value, pd.DataFrame | pd.Series)}
    assert made <= set(RESULTS) <= set(export), "RESULTS must list what the lesson makes"
    assert re.findall(r"^(\w+) =", SETTINGS_CELL, re.MULTILINE) == SETTINGS


def test_no_model_can_predict_a_coin_toss_for_each_home():
    file = saved(members())
    assert lines_to_paste(file) == ["GROUP = 'home'", "ACCEPT = ['home']"]
    names = run_lesson(file, "GROUP = 'home'")
    assert names["result"].table[["cv_auc", "test_auc"]].max(axis=None) < 0.65
    assert not set(names["X_train"]["rent"]) & set(names["X_test"]["rent"])


def test_weights_and_costs_against_an_independent_count(capsys):
    table = survey().assign(finalwgt=np.arange(400) % 7 + 1)
    names = run_lesson(saved(table, "sì"), "WEIGHT = 'finalwgt'; COST_OF_A_MISS = 9")
    test, result = table.loc[names["X_test"].index], names["result"]
    poor, flagged = test["poor"] == "sì", result.flagged["logit"]
    missed, false_alarms = (test["finalwgt"][r].sum() for r in (poor & ~flagged, ~poor & flagged))
    assert result.table.loc["logit", "cost"] == 9 * missed + false_alarms
    assert f"no one: {9 * test['finalwgt'][poor].sum():,}\n" in capsys.readouterr().out
    assert "finalwgt" not in names["X"]


@pytest.mark.parametrize(
    ("changes", "lines", "until"),
    [
        ({"finalwgt": np.arange(400) % 7 + 1}, ["LEAVE_OUT = ['spesa']"], "X"),
        ({"aid": survey()["poor"]}, ["ACCEPT = ['spesa']"], "X"),
        ({}, ["POSITIVE = 'maybe'"], "X"),
        ({"rooms": ["n.d.", *np.arange(399) % 5]}, ["READ_OPTIONS = {'missing': [4]}"], "X"),
        ({}, ["DECIDE_WITH = 'tree'"], "decisions"),
    ],
)
def test_every_line_that_a_message_offers_works_when_pasted(changes, lines, until):
    file = saved(survey().assign(**changes), "sì")
    offered = lines_to_paste(file, *lines)
    assert len(offered) >= 2
    for line in offered:
        names = run_lesson(file, *lines, line, until=until)
        assert until in names
        assert ("spesa" in names["X"]) == ("LEAVE_OUT" not in lines[0])  # earlier settings hold


def test_the_line_for_a_code_keeps_the_codes_already_declared():
    table = survey().assign(rooms=[1, 2, 3, 4, -99] * 80, school=[5, 8, 13, 99] * 100)
    lines = saved(table, "sì"), "READ_OPTIONS = {'missing': [4]}"
    declare, accept = lines_to_paste(*lines)
    X = run_lesson(*lines, declare, until="X")["X"]
    assert X["rooms"].dropna().unique().tolist() == [1, 2, 3] and X["school"].max() == 13
    assert run_lesson(*lines, accept, until="X")["X"]["rooms"].min() == -99


def test_a_new_file_has_options_of_its_own():
    with pd.ExcelWriter("new.xlsx") as book:
        survey(5).to_excel(book, sheet_name="May", index=False)
        survey(6).to_excel(book, sheet_name="June", index=False)
    lines = saved(survey(), "sì"), "NEW_FILE = 'new.xlsx'"
    line = lines_to_paste(*lines)[0]
    assert line == "NEW_FILE_OPTIONS = {'sheet': 'May'}"
    assert len(run_lesson(*lines, line)["decisions"]) == 5


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("FILE = 'absent.csv'", "no file"),
        ("FILE = 'upload'", "only on Colab"),
        ("TARGET = 'chrun'", "Did you mean 'churn'"),
        ("COST_OF_A_MISS = 2,5", "COST_OF_A_MISS must be a number"),
        ("MOST_LEAVES = 0", "MOST_LEAVES must be a whole number"),
        ("READ_OPTIONS = {'sheets': 1}", "sheets"),
    ],
)
def test_a_wrong_setting_gets_one_line(line, message):
    with pytest.raises(Stopped, match=message) as stop:
        run_lesson(line)
    assert len(stop.value._render_traceback_()) == 1


@pytest.mark.parametrize(
    ("table", "group"),
    [
        (members(19, 1).assign(poor=[1] * 7 + [0] * 12), None),
        (members(40, 1).assign(poor=[1] * 33 + [0] * 7), None),
        (members(14, 2), "home"),
    ],
)
def test_the_smallest_tables_that_pass_the_screening_run_to_the_end(table, group):
    names = run_lesson(saved(table), f"GROUP = {group!r}")
    assert names["result"].table["cv_auc"].notna().all() and len(names["decisions"]) == 5


def test_one_row_fewer_is_refused_by_the_screening():
    with pytest.raises(Stopped, match="only 18 usable rows"):
        run_lesson(saved(members(18, 1)))


def test_decisions_today_and_from_the_saved_model_in_a_new_process():
    new = survey(30).drop(columns="poor").iloc[:, ::-1]
    new.assign(città=new["città"].str.upper()).to_csv("applicants.csv", index=False)
    names = run_lesson(saved(survey(), "sì"), "NEW_FILE = 'applicants.csv'")
    written = pd.read_csv("decisions.csv")
    assert written["id"].tolist() == list(range(30)) and written["reasons"].notna().all()
    threshold = names["result"].table.loc["pruned tree", "threshold"]
    assert written["flagged"].equals(written["score"] >= threshold) and written["flagged"].any()

    [text] = (cell.source for cell in LESSON.cells if cell.id == "keep-text")
    keep, next_week = re.findall(r"```python\n(.*?)```", text, re.DOTALL)
    exec(keep, names)
    plt.close("all")
    assert plt.imread("importance.png").std() > 0.05 and Path("scorecard.html").exists()
    first = Path("decisions.csv").rename("first.csv")
    Path("table.csv").unlink()
    subprocess.run([sys.executable, "-c", next_week], check=True)
    assert Path("decisions.csv").read_bytes() == first.read_bytes()


def test_colab_asks_for_each_upload_once(monkeypatch):
    chosen = [[], ["a.csv", "b.csv"], ["survey.csv"], ["new.csv"], ["better.csv"]]

    def upload():
        return {name: Path(name).write_text("x") for name in chosen.pop(0)}

    colab = SimpleNamespace(files=SimpleNamespace(upload=upload))
    monkeypatch.setitem(sys.modules, "google.colab", colab)
    for count in (0, 2):
        with pytest.raises(Stopped, match=f"{count} files were chosen"):
            find_file("upload")
    for _ in range(2):
        assert (find_file("upload"), find_file("upload", "NEW_FILE")) == ("survey.csv", "new.csv")
    Path("survey.csv").unlink()
    assert find_file("upload") == "better.csv"


def test_in_a_kernel_no_cell_shows_results_for_an_earlier_table():
    imports, reading, checking, splitting = CELLS[:4]
    first = f"{SETTINGS_CELL}\n{saved(survey(), 'sì')}"
    second = f"{SETTINGS_CELL}\n{saved(members(), name='members.csv')}"
    run_all = [(source, None) for source in (first, imports, reading, checking, splitting)]
    steps = [  # each cell, and what its error must say
        *run_all,
        *[(source, None) for source in (first, reading, checking, "mine = X_train")],
        ("X_trian", "NameError"),
        (second, None),
        (splitting, "settings or the table changed"),
        (reading, None),
        (checking, "GROUP = 'home'"),
        ("table, mine", None),
        ("X_train", "run all the cells"),
        *run_all,
        (f"{second}\nsheet='Data',,", "SyntaxError"),
        (reading, "The Settings cell failed"),
        ("X_train", "The Settings cell failed"),
        *run_all,
        ("table.head(100).to_csv(FILE, index=False)", None),
        (reading, None),
        ("X_train", "table changed"),
        ("import os; os.remove(FILE)", None),
        (reading, "no file"),
        (checking, "a cell above stopped"),
    ]
    notebook = new_notebook(cells=[new_code_cell(source) for source, _ in steps])
    NotebookClient(notebook, allow_errors=True, kernel_name="python3").execute()
    for cell, (_, expected) in zip(notebook.cells, steps, strict=True):
        shown = "\n".join(line for out in cell.outputs for line in out.get("traceback", []))
        assert expected in shown if expected else not shown, cell.source
        assert "Traceback" not in shown or expected == "NameError"
