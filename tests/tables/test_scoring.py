import csv
import re

import numpy as np
import pandas as pd
import pytest

import helpers


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    rng = np.random.default_rng(0)
    region, job = rng.choice(["01", "02", "11"], 600), rng.choice(["Yes", "No"], 600)
    days = pd.Timestamp("2024-01-01") + pd.to_timedelta(rng.integers(365, size=600), "D")
    past = pd.DataFrame({"age": rng.integers(18, 80, 600), "region": region, "job": job})
    past["since"] = days.strftime("%d/%m/%Y")
    past["poor"] = (rng.random(600) < 0.05 + 0.3 * (job == "No") + 0.3 * (region == "11")) * 1
    past.loc[0, "age"] = -99
    path = tmp_path_factory.mktemp("past") / "past.csv"
    past.to_csv(path, index=False)
    table = helpers.read_table(path, missing=[-99])
    X_train, X_test, y_train, y_test = helpers.split(*helpers.prepare_table(table, "poor")[:2])
    models = {"logit": helpers.make_logit(), "tree": helpers.make_tree(max_depth=2)}
    result = helpers.race(models, X_train, y_train, X_test, y_test, helpers.FOLDS, n_jobs=1)
    return result, {name: helpers.make_decider(result, name, table, X_train) for name in models}


@pytest.fixture
def decide(trained, tmp_path):
    def decide(*lines, model="logit"):
        (tmp_path / "new.csv").write_text("\n".join(lines) + "\n", encoding="utf-8")
        return trained[1][model].decide(tmp_path / "new.csv")

    return decide


@pytest.mark.parametrize("model", ["logit", "tree"])
def test_a_new_file_is_read_by_the_recipe_of_the_first(trained, decide, model, capsys):
    lines = ["JOB;Since;Age;region", "NO;02/07/2024;30;11", "yes;01/02/2024;41;02"]
    decisions = decide(*lines, model=model)
    clean = pd.DataFrame({"age": [30, 41], "region": ["11", "02"], "job": ["No", "Yes"]})
    scores = trained[0].fitted[model].predict_proba(clean.assign(since=[2024.5, 2024 + 31 / 366]))
    assert decisions["score"].tolist() == pytest.approx(scores[:, 1])
    threshold = trained[0].table.loc[model, "threshold"]
    assert decisions["flagged"].tolist() == (scores[:, 1] >= threshold).tolist() == [True, False]
    assert ("reasons" in decisions) == (model == "tree")
    assert "never" not in capsys.readouterr().out


def test_a_code_for_no_answer_is_missing_in_the_new_file_too(decide):
    decisions = decide("age,region,job,since", "-99,11,No,15/03/2024", ",11,No,15/03/2024")
    assert decisions["score"].nunique() == 1


def test_each_row_gets_its_own_reasons(decide):
    rows = ["30,02,Yes,15/03/2024", "30,11,No,15/03/2024", "30,02,Yes,15/03/2024"]
    first, second, third = decide("age,region,job,since", *rows, model="tree")["reasons"]
    assert first == third != second and "job" in first and "region" in first


def test_a_table_in_capitals_gets_the_same_scores(trained):
    rows = pd.DataFrame({"age": 30, "region": "11", "job": ["Yes", "No"], "since": pd.Timestamp(0)})
    capitals = rows.assign(job=["YES", "NO"]).rename(columns=str.upper).set_axis([5, 5])
    first, second = (
        trained[1]["logit"].decide(each)["score"].tolist() for each in (rows, capitals)
    )
    assert first == second and first[0] < first[1]


def test_a_missing_column_is_an_error(decide):
    with pytest.raises(ValueError, match="no column 'job'"):
        decide("age,region,since", "30,11,15/03/2024")


def test_what_was_never_seen_is_counted(decide, capsys):
    decide("age,region,job,since", "30,77,No,15/03/2024", "300,77,,15/03/2024")
    said = capsys.readouterr().out
    assert "'region' has a value never seen in training in 2 rows: '77'" in said
    assert "'age' is outside its training range, 18 to 79, in 1 row" in said
    assert "'job' is blank in 1 row" in said


def test_a_later_date_counts_as_the_last_one_in_training(decide, capsys):
    days = ["15/06/2024", "15/03/2025", "15/03/2035"]
    scores = decide("age,region,job,since", *(f"30,11,No,{day}" for day in days))["score"]
    assert scores[0] != scores[1] == scores[2]
    assert re.search(r"range, 2024-01-\d\d to 2024-12-\d\d, in 2 rows", capsys.readouterr().out)


def test_the_target_may_hold_anything(decide):
    assert len(decide("age,region,job,since,poor", "30,11,No,15/03/2024,not yet known")) == 1


def test_a_score_in_the_file_is_kept(decide):
    decisions = decide("age,region,job,since,score", "30,11,No,15/03/2024,720")
    assert decisions["score (in the file)"].item() == 720 and decisions["score"].item() < 1


def test_text_stays_text_and_no_file_is_replaced(tmp_path):
    texts = ["=1+1", "+39 06", "-x", "@a", " =1", "a;=1", "Forlì, città", "a - b"]
    decisions = pd.DataFrame({"=name": texts, "change": -1.5})
    path = helpers.save_decisions(decisions, tmp_path / "decisions.csv")
    header, *rows = csv.reader(path.read_text("utf-8-sig").splitlines())
    assert header == ["'=name", "change"] and {row[1] for row in rows} == {"-1.5"}
    expected = ["'=1+1", "'+39 06", "'-x", "'@a", " '=1", "a;'=1", "Forlì, città", "a - b"]
    assert [row[0] for row in rows] == expected
    before = path.read_bytes()
    assert helpers.save_decisions(decisions[:1], path).name == "decisions-2.csv"
    assert helpers.save_decisions(decisions, path) == path and path.read_bytes() == before


def test_a_tree_with_one_leaf_says_that_it_tells_no_rows_apart(capsys):
    X, y = (part.head(400) for part in helpers.load_oregon())
    models = {"root": helpers.make_tree(ccp_alpha=1), "stump": helpers.make_tree(max_depth=1)}
    result = helpers.race(models, X, y, X, y, 2, n_jobs=1)
    for name in models:
        helpers.make_decider(result, name, X, X)
        said = capsys.readouterr().out
        assert ("every row gets the same decision" in said) == (name == "root")
        assert ("DECIDE_WITH = 'stump'" in said) == (name == "root")
