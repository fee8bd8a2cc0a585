import re

import pytest

from lofedu.cli import main

EXERCISE = "name,x,y\nA,0,0\nB,0,1\nC,1,1\nD,3,0\n"
MATRIX = ",A,B,C,D\nA,0,1,2,3\nB,1,0,1,4\nC,2,1,0,3\nD,3,4,3,0\n"


@pytest.fixture
def steps(tmp_path, capsys):
    def run(content, options):
        (tmp_path / "points.csv").write_text(content)
        status = main(["steps", str(tmp_path / "points.csv"), *options.split()])
        out, err = capsys.readouterr()
        return status, " ".join(out.split()), err

    return run


@pytest.mark.parametrize(
    ("content", "metric"),
    [
        (EXERCISE, "manhattan"),
        (EXERCISE, "minkowski -p 1"),
        ("Exercise 1\n\nname;x;y\nA;0,0;0\nB;0,0;1\n\nC;1,0;1\nD;3,0;0\n", "Manhattan"),
        (MATRIX, "precomputed"),
    ],
)
def test_the_table_of_all_rows(steps, content, metric):
    status, out, _ = steps(content, f"-k 2 --fractions --metric {metric}")
    assert status == 0
    assert "A 2 2 2/3 7/8" in out
    assert "D 3 2 1/3 2" in out


def test_every_row_of_a_long_file_is_printed(steps):
    _, out, _ = steps("name,size\n" + "".join(f"p{i},{i * i}\n" for i in range(200)), "")
    assert all(f" p{i} " in out for i in range(200))


@pytest.mark.parametrize(
    ("form", "expected"),
    [("text", "= (2 + 2) / 2 = 2"), ("html", "<details open>"), ("latex", r"\end{document}")],
)
def test_the_steps_of_one_row(steps, form, expected):
    status, out, _ = steps(
        EXERCISE, f"-k 2 --metric manhattan --point d --expand A --format {form}"
    )
    assert status == 0
    assert expected in out
    assert "Where LRD(A) = 2/3 comes from" in out


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        (EXERCISE, "", "k=20 does not fit 4 rows"),
        (EXERCISE, "-k 1.5", "k=1.5"),
        (EXERCISE, "-k 2 --point E", "No row has the label 'E'"),
        (EXERCISE, "-k 2 --metric taxi", "Unknown metric"),
        (EXERCISE, "-k 2 --expand A", "--point"),
        (EXERCISE.replace("C,1,1", "C,1,"), "-k 2", "In row C, column 'y' is empty"),
        (EXERCISE.replace("C,1,1", "C,1,one"), "-k 2", "'one'"),
        (EXERCISE.replace("C,1,1", "A,1,1"), "-k 2", "label 'A' is repeated"),
        ("", "-k 2", "empty"),
    ],
)
def test_bad_input_gives_one_message(steps, content, options, cause):
    status, out, err = steps(content, options)
    assert (status, out, err.count("\n")) == (1, "", 1)
    assert cause in err


def test_places_across_the_date_line(steps):
    places = "name,lat,lon\nA,0,179.5\nB,0,-179.5\nC,1,179.5\nD,30,20\n"
    status, out, _ = steps(places, "-k 2 --metric haversine --point A --expand")
    assert status == 0
    assert re.search(r"dist\(A, B\) = 2 · 6371\S* · arcsin [^=]*179.5[^=]*= 111.2 ", out)
    assert out.count("comes from") == 2
