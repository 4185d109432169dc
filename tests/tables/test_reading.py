import zipfile
from datetime import datetime
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from openpyxl import Workbook
from pandas.testing import assert_frame_equal

from helpers.tables import files
from helpers.tables.reading import read_table

pytestmark = pytest.mark.filterwarnings("error")

CLEAN = pd.DataFrame(
    {
        "città": ["Forlì", "León", "None", np.nan],
        "income": [1234.5, 29.85, np.nan, -7.25],
        "size": [1, 2, 3, 4],
        "poor": ["Yes", "No", "Yes", "No"],
    }
)
CSV = CLEAN.to_csv(index=False, lineterminator="\n")
ITALIAN = CLEAN.to_csv(index=False, lineterminator="\n", sep=";", decimal=",")
R_CSV = (
    '"","città","income","size","poor"\n"1","Forlì",1234.5,1,"Yes"\n"2","León",29.85,2,"No"\n'
    '"3","None",NA,3,"Yes"\n"4",NA,-7.25,4,"No"\n'
)


@pytest.fixture
def read(tmp_path):
    def write_and_read(content, name="table.csv", **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(path, **options)

    return write_and_read


def column_file(*cells):
    return "label;x\n" + "".join(f"a;{cell}\n" for cell in cells)


def save_workbook(path, **sheets):
    book = Workbook()
    for title, rows in sheets.items():
        page = book.create_sheet(title)
        for row in rows:
            page.append(row)
    book.save(path)
    return path


SAME_TABLE = {
    "plain": CSV,
    "tabs": CSV.replace(",", "\t"),
    "decimal commas": ITALIAN,
    "thousands": ITALIAN.replace("1234,5", "1.234,50"),
    "BOM": CSV.encode("utf-8-sig"),
    "Windows-1252": ITALIAN.encode("cp1252"),
    "UTF-16": CSV.replace(",", "\t").encode("utf-16"),
    "CRLF": CSV.replace("\n", "\r\n"),
    "CR": CSV.replace("\n", "\r"),
    "blank rows": "\n" + CSV.replace("\n", "\n,,,\n\n"),
    "title": "Survey of households, 2024\n\n" + ITALIAN,
    "padded title": "Indagine;;;\nFonte:;ISTAT;;\n" + ITALIAN,
    "sep line": "sep=;\n" + ITALIAN,
    "spaces": CSV.replace(",", " , ").replace("\n", "\xa0\n"),
    "letter case": CSV.replace("3,Yes", "3,YES").replace("4,No", "4,no"),
    "NA": CSV.replace("None,", "None,NA"),
    "Stata's dot": CSV.replace("None,", "None,.a"),
    "write.csv": R_CSV,
    "write.csv2": R_CSV.replace(",", ";").replace(".", ","),
    "blank margins": "".join(f",{line},,\n" for line in CSV.splitlines()),
    "footer": ITALIAN + "Totale;1257,1;10;\n\nFonte: ISTAT\n",
}


@pytest.mark.parametrize("form", SAME_TABLE)
def test_a_file_as_people_save_it_equals_the_clean_one(read, form):
    assert_frame_equal(read(SAME_TABLE[form]), CLEAN, check_exact=True)


def test_a_course_file_reads_as_in_pandas_and_is_not_changed():
    path = Path(__file__).parents[2] / "data" / "customers.csv"
    before = path.read_bytes()
    assert_frame_equal(read_table(path), pd.read_csv(path))
    assert path.read_bytes() == before


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8"])
@pytest.mark.parametrize("word", ["sì", "È", "año", "¿qué?", "l’età", "€", "pingüino", "CITTÀ"])
def test_short_files_keep_their_accents(read, word, encoding):
    assert read(column_file(word).encode(encoding))["x"].tolist() == [word]


def test_another_encoding_can_be_named(read):
    assert read(column_file("Łódź").encode("cp1250"), encoding="cp1250")["x"][0] == "Łódź"


@pytest.mark.parametrize(
    ("cells", "options", "expected"),
    [
        (["1.234.567", "1.234"], {}, [1234567, 1234]),
        (["1,234.5", "1,234"], {}, [1234.5, 1234]),
        (["1\xa0234,5", "1'000"], {}, [1234.5, 1000]),
        (["0.123", "1.234"], {}, [0.123, 1.234]),
        (["1.234", "950"], {"decimal": ","}, [1234, 950]),
        (["1.234", "950"], {"decimal": "."}, [1.234, 950]),
        (["12,3%", "5 %", "0"], {}, [0.123, 0.05, 0]),
        (["€ 1.200,50", "-3 €", "-€ 4", "7"], {}, [1200.5, -3, -4, 7]),
        (["$1,200.50", "($3.00)", "−2"], {}, [1200.5, -3, -2]),
        (["1e+05", "1,5E-2", "Inf"], {}, [1e5, 0.015, np.inf]),
        (["1", "N.D.", "-99", "-99,0"], {"missing": ["n.d.", -99]}, [1, np.nan, np.nan, np.nan]),
        (["", "NA"], {}, [np.nan, np.nan]),
        (["0500", "12", "300"], {}, [500, 12, 300]),
        (["00184", "20121"], {}, ["00184", "20121"]),
        (["12345678901234567", "12345678901234568"], {}, None),
        (["NA", "MI", "None"], {}, None),
        (["TRUE", "FALSE"], {}, None),
        (["1", "2", "3+"], {"text_columns": ["x"]}, None),
        (["yes", "Yes", "Yes", "YES"], {}, ["Yes"] * 4),
    ],
)
def test_values(read, cells, options, expected):
    values = read(column_file(*cells), **options)["x"].tolist()
    np.testing.assert_equal(values, expected or cells)


def test_other_columns_or_a_comma_separator_settle_the_decimal_mark(read):
    assert read("a;b\n1.234;0,5\n")["a"][0] == 1234
    assert read('a,b\n1.234,"1,234"\n').iloc[0].tolist() == [1.234, 1234]


def test_a_quoted_na_from_r_is_a_category(read):
    table = read('"province","n"\n"NA",1\nNA,2\n"a,NA,b",3\n')
    assert table["province"].fillna("missing").tolist() == ["NA", "missing", "a,NA,b"]


def test_a_category_named_total_is_not_a_footer(read):
    assert len(read("cover,n,m\nTotal,1,1\nPartial,2,2\nTotal,3,3\n")) == 3


def test_header_row_and_last_row(read):
    table = read("a,b\nname,1\nx,2\ny,3\nmean,2.5\n", header_row=2, last_row=4)
    assert table.to_dict("list") == {"name": ["x", "y"], "1": [2, 3]}


@pytest.mark.parametrize(
    "cell",
    ["2024-03-15", "2024/3/15", "15/03/2024", "3/15/24", "15.03.2024", "15-mar-24", "15mar2024"]
    + ["March 15, 2024", "15 marzo 2024", "viernes, 15 de marzo de 2024", "2024-03-15T01:00+01:00"]
    + ["3/15/2024 12:00 AM", "15/03/2024 0.00.00", "15/3/2024 12:00:00 a. m."],
)
def test_dates(read, cell):
    dates = read(column_file(cell, "NA"))["x"]
    assert dates.dtype == "datetime64[us]"
    assert dates[0] == datetime(2024, 3, 15) and dates[1] is pd.NaT


def test_the_order_of_day_and_month(read):
    assert read(column_file("01/02/2024", "13/02/2024"))["x"][0].month == 2
    assert read(column_file("01/02/2024"), day_first=False)["x"][0].month == 1
    assert read(column_file("13/02/55"))["x"][0].year == 1955


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (column_file(1, 2, "ten", 4), {}, r"(?s)'x', row 4: 'ten' is not a number.*\['ten'\]"),
        ("Title\n\n" + column_file(1, 2, "None"), {}, "row 6: 'None' is not a number"),
        (column_file(*["refused"] * 9, 1, 2, 3), {}, "row 2: 'refused' is not a number"),
        (column_file(1, 2, "1-2"), {}, "row 4: '1-2' is not a number"),
        (column_file(950, "1.234"), {}, "(?s)row 3: '1.234' is ambiguous.*1234, pass decimal=','"),
        (column_file("1,5", "2.5"), {}, "row 3: '2.5' does not fit decimal=','"),
        (column_file("01/02/2024"), {}, "(?s)row 2.*2024-02-01, pass day_first=True"),
        (column_file("2024-01-01", "2024-01-02", "2024-02-30"), {}, "row 4.*is not a date"),
        (column_file("5%", "6"), {}, "row 3: '6' is not in the same unit as '5%'"),
        (column_file("€5", "$6"), {}, "not in the same unit"),
        ("a,b,a\n1,2,3\n", {}, "Row 1 names 2 columns 'a'"),
        ("a,,c\n1,2,3\n", {}, "Column 2 has no name"),
        ("x,1.5\ny,2.5\n", {}, "Row 1 should name the columns"),
        ("a,b,c\n" + "1,2,3\n" * 30 + "1,2,3,4\n", {}, "Row 32 has 4 cells, ending in '4'"),
        ("a,b,c\n1,2\n1,2,3\n", {"separator": ","}, "Row 2 has 2 cells"),
        ('a,b\n1,"x\n2,y\n', {}, "Row 2 has a quotation mark"),
        ("a\n1\n2\n", {}, "pass separator="),
        ("", {}, "is empty"),
        (" \n\n", {}, "is empty"),
        ("a,b\n", {}, "no rows of data"),
        (CSV.encode("utf-16-le"), {}, "encoding='utf-16-le'"),
        (CSV, {"encoding": "klingon"}, "not text in klingon"),
        (CSV, {"name": "old.xls"}, "Cannot read .xls files"),
        (CSV, {"name": "table.xlsx"}, "not in Excel's current format"),
        (CSV, {"name": "table.dta"}, "not in Stata's current format"),
        (CSV, {"decimal": ";"}, "decimal must be"),
        (CSV, {"header_row": 0}, "The first row is 1"),
        (CSV, {"text_columns": ["age"]}, "'age', which is not a column"),
    ],
)
def test_errors_name_the_cause(read, content, options, message):
    with pytest.raises(ValueError, match=message):
        read(content, **options)


def test_no_file(tmp_path):
    with pytest.raises(FileNotFoundError, match="absent.csv"):
        read_table(tmp_path / "absent.csv")


def test_a_file_past_the_limit_is_refused(tmp_path):
    with open(tmp_path / "big.csv", "wb") as file:
        file.truncate(201_000_000)
    with pytest.raises(ValueError, match="201 MB, and the limit is 200 MB"):
        read_table(tmp_path / "big.csv")


def test_a_workbook_that_unzips_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "MAX_UNZIPPED_MB", 1)
    with zipfile.ZipFile(tmp_path / "big.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", " " * 2_000_000)
    with pytest.raises(ValueError, match="2 MB once unzipped"):
        read_table(tmp_path / "big.xlsx")


def test_excel_with_blank_margins(tmp_path):
    CLEAN.to_excel(tmp_path / "t.xlsx", index=False, startrow=2, startcol=1)
    assert_frame_equal(read_table(tmp_path / "t.xlsx"), CLEAN)


def test_excel_numbers_are_never_ambiguous(tmp_path):
    day = datetime(2024, 2, 1)
    rows = [["x", "day", "flag"], [1.234, day, True], ["2,5", "13/02/2024", False]]
    assert read_table(save_workbook(tmp_path / "t.xlsx", data=rows)).to_dict("list") == {
        "x": [1.234, 2.5],
        "day": [day, datetime(2024, 2, 13)],
        "flag": ["TRUE", "FALSE"],
    }


def test_excel_sheets(tmp_path):
    north, south = [["a", "b"], [1, 2]], [["a", "b"], [3, 4]]
    path = save_workbook(tmp_path / "t.xlsx", Notes=[["Read me"]], North=north)
    assert read_table(path)["a"][0] == 1
    save_workbook(path, North=north, South=south)
    assert read_table(path, sheet="south")["a"][0] == 3
    for sheet in (None, "East"):
        with pytest.raises(ValueError, match=r"(?s)\['North', 'South'\].*sheet='North'"):
            read_table(path, sheet=sheet)


def test_stata_labels_and_single_precision(tmp_path):
    path = tmp_path / "t.dta"
    coded = CLEAN.assign(poor=[1, 0, 1, 0]).astype({"income": "float32"}).fillna({"città": ""})
    coded.to_stata(path, write_index=False, version=118, value_labels={"poor": {0: "No", 1: "Yes"}})
    assert_frame_equal(read_table(path), CLEAN, check_exact=True)
    assert read_table(path, value_labels=False)["poor"].tolist() == [1, 0, 1, 0]


def test_stata_missing_codes_and_dates(tmp_path):
    path = tmp_path / "t.dta"
    table = pd.DataFrame({"n": np.int8([7, 77, 9]), "day": pd.to_datetime(["2024-02-01"] * 3)})
    table.to_stata(path, write_index=False, convert_dates={"day": "td"}, version=118)
    # pandas cannot write .a, which Stata stores in a byte as 102.
    head, data = path.read_bytes().split(b"<data>")
    path.write_bytes(head + b"<data>" + data.replace(bytes([77]), bytes([102]), 1))
    assert read_table(path)["n"].fillna(-1).tolist() == [7, -1, 9]
    assert read_table(path)["day"][0] == datetime(2024, 2, 1)


def test_stata_labels_that_repeat(tmp_path):
    labels = {"job": {1: "Other", 2: "Other"}}
    pd.DataFrame({"job": [1, 2]}).to_stata(tmp_path / "t.dta", value_labels=labels)
    assert read_table(tmp_path / "t.dta")["job"].tolist() == ["Other", "Other"]
