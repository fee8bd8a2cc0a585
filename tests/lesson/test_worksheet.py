"""Exercises, and each file of `lofedu worksheet` as its reader sees it."""

import csv
import json
import re
import shutil
import subprocess
from fractions import Fraction
from itertools import combinations
from statistics import mean
from xml.etree import ElementTree

import pytest
from browser import chromium
from reference import exact_lof

import lofedu
from lofedu.cli import main
from lofedu.lesson.exercises import make_exercises
from lofedu.lesson.steps import TOPICS, heading
from lofedu.lesson.worksheet import content, page, tex

LARGEST = "--points 10 -k 8 --metric chebyshev"
needs_pdftotext = pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs pdftotext")


def write(folder, options):
    assert main(["worksheet", "-o", str(folder), *options.split()]) == 0
    return folder


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return write(tmp_path_factory.mktemp("class"), "--variants 30 --ties --seed 7")


@pytest.fixture(scope="module")
def key(folder):
    """The rows of answers.csv, each with the exact values of every point by name."""
    rows = list(csv.DictReader((folder / "answers.csv").read_text("utf-8").splitlines()))
    for row in rows:
        row["points"] = json.loads(row["points"])
        exact = exact_lof(row["points"].values(), int(row["k"]), row["metric"])
        row["exact"] = dict(zip(row["points"], exact, strict=True))
    return rows


def forms(path):
    """The cells of each ruled form in an HTML or a LaTeX file."""
    text = path.read_text("utf-8")
    if path.suffix == ".tex":
        tables = re.findall(r"\|\}\\hline\n(.*?)\n\\end", text.replace("$\\cdot$", "·"), re.DOTALL)
        return [[row.split(r" \\")[0].split(" & ") for row in t.split("\n")] for t in tables]
    tables = re.findall(r'<table class="form".*?>(.*?)</table>', text)
    return [[re.findall(r"<t[dh]\b.*?>(.*?)<", row) for row in t.split("<tr>")[1:]] for t in tables]


def ways_to_drop(exact, point, k):
    """The LOF from each choice of k neighbors that leaves out only a tied one."""
    points, a = list(exact.values()), exact[point]
    inner = {b for b, distance in a.distance.items() if distance < a.k_distance}
    choices = [kept for kept in combinations(a.distance, k) if inner <= set(kept)]
    return [mean(points[b].lrd for b in kept) * mean(a.rd[b] for b in kept) for kept in choices]


@pytest.mark.parametrize("ties", [False, True])
@pytest.mark.parametrize("metric", ["manhattan", "euclidean", "chebyshev"])
@pytest.mark.parametrize(("points", "k"), [(5, 2), (8, 3)])
def test_exercises_tell_the_slips_apart(points, k, metric, ties):
    for exercise in make_exercises(2, points, k, metric, ties):
        focus, t = exercise.focus, exercise.focus.trace
        assert focus.lof == pytest.approx(float(exact_lof(t.data, k, metric)[focus.row].lof))
        assert (t.neighbor_count.max() > k) == (len(focus.neighbors) > k) == ties
        assert len(exercise.wrong_answers) == 4 + 3 * ties
        for slip, attempt in exercise.wrong_answers:
            assert lofedu.check(focus, lof=f"{attempt.lof:#.3g}").mistakes == (slip.name,)


def test_a_variant_depends_on_the_seed_but_not_on_the_class_size():
    def second(**options):
        return make_exercises(**options)[1].focus.trace.data.tolist()

    assert second(variants=2) == second(variants=5) != second(variants=2, seed=1)


def test_the_table_of_answers_is_right_and_has_no_answer_twice(key):
    assert list(key[0])[:7] == ["variant", "seed", "k", "metric", "points", "point", "lof"]
    assert [(row["variant"], row["seed"]) for row in key] == [(str(v + 1), "7") for v in range(30)]
    for row in key:
        exact = row["exact"][row["point"]]
        for name in ("lof", "lrd", "k_distance"):
            assert float(row[name]) == pytest.approx(float(getattr(exact, name)))
    assert len({round(float(row["lof"]), 2) for row in key}) == 30


def test_every_way_of_dropping_the_tie_is_far_off_listed_and_named(folder, key):
    printed = (folder / "answers.html").read_text("utf-8")
    for row in key:
        ways = list(map(float, ways_to_drop(row["exact"], row["point"], 2)))
        listed = [float(row["dropped_tie"]), float(row["dropped_tie_2"])]
        assert sorted(listed) == pytest.approx(sorted(ways))
        point = lofedu.trace(row["points"], 2, "manhattan").point(row["point"])
        for lof in ways:
            assert abs(lof / point.lof - 1) > 0.05
            assert any(f">{lof + nudge:.3f}<" in printed for nudge in (-1e-9, 1e-9))
            assert lofedu.check(point, lof=lof).mistakes == ("dropped_tie",)


@pytest.mark.parametrize("suffix", ["html", "tex"])
def test_the_key_holds_the_exact_values(folder, key, suffix):
    filled = forms(folder / f"answers.{suffix}")
    for at, row in enumerate(key):
        distances, neighborhoods, densities, ratios, result = (
            f[1:] for f in filled[5 * at : 5 * at + 5]
        )
        exact, names = row["exact"], list(row["exact"])
        (x, y), (u, v) = row["points"]["A"], row["points"]["E"]
        assert int(distances[0][-1]) == abs(x - u) + abs(y - v)
        for name, members, k_distance in neighborhoods:
            assert set(members.split(", ")) == {names[b] for b in exact[name].distance}
            assert Fraction(k_distance) == exact[name].k_distance
        for name, rds, mean_rd, lrd in densities:
            assert sorted(map(Fraction, rds.split(", "))) == sorted(exact[name].rd.values())
            assert Fraction(lrd) == 1 / Fraction(mean_rd) == exact[name].lrd
        asked = exact[row["point"]]
        assert float(Fraction(result[0][0].split()[0])) == pytest.approx(float(asked.lof), abs=6e-4)
        assert {name: (Fraction(lrd), Fraction(ratio)) for name, lrd, ratio in ratios} == {
            names[b]: (exact[names[b]].lrd, ratio) for b, ratio in asked.ratio.items()
        }


@pytest.mark.parametrize("suffix", ["html", "tex"])
def test_the_students_sheet_holds_no_answer(folder, suffix):
    blank = forms(folder / f"worksheet.{suffix}")
    assert len(blank) == 5 * 30
    assert {cell for form in blank for row in form[1:] for cell in row[1:]} == {"", "·"}
    assert {str(form[1:]) for form in blank[3::5]} == {str([[""] * 3] * 4)}
    assert {form[1][0] for form in blank[4::5]} == {""}


def test_the_task_holds_no_number_but_the_points_and_k():
    for exercise in make_exercises(3):
        numbers = re.findall(r"\d+(?:[./]\d+)?", content.task(exercise))
        assert numbers == [f"{x:g}" for x in (*exercise.focus.trace.data.ravel(), 2)]


def test_the_marking_table_agrees_with_the_table_of_answers(folder, key):
    table = (folder / "answers.html").read_text("utf-8").split('<table class="grid')[1]
    lines = [re.findall(r"<td.*?>(.*?)<", row) for row in table.split("</table>")[0].split("<tr>")]
    for row, (variant, point, *scores) in zip(key, lines[2:], strict=True):
        assert (variant, point) == (row["variant"], row["point"])
        wanted = [float(row[name]) for name in ("lof", *list(row)[12:-1])]
        assert list(map(float, scores)) == pytest.approx(wanted, abs=6e-4)


def test_only_the_task_differs_between_two_sheets_for_one_point():
    first, *others = make_exercises(8)
    other = next(e for e in others if e.focus.label == first.focus.label)
    for a, b in zip(content.questions(first), content.questions(other), strict=True):
        pairs = zip(a.parts, b.parts, strict=True)
        differing = [x for x, y in pairs if x != y and not isinstance(x, content.Beside)]
        assert [x.text for x in differing] in ([], [content.task(first)])


def test_the_sheet_defines_all_that_it_needs(tmp_path):
    sheet = (write(tmp_path, "--metric euclidean") / "worksheet.html").read_text("utf-8")
    words = " ".join(re.sub("<.*?>", "", sheet).split())
    assert "√((x − u)² + (y − v)²)" in words
    assert "k-dist(P) = distance to the k-th nearest other point" in words
    assert "A point exactly on the edge counts" in words
    assert re.findall(r'class="step">(.*?)<', sheet) == list(map(heading, TOPICS))


def test_the_plot_puts_each_point_at_its_ticks():
    exercise = make_exercises()[0]
    t = exercise.focus.trace
    picture = ElementTree.fromstring(page.plot(t))
    across, up = (
        {int(e.text): float(e.get(axis)) for e in picture.findall(f"{{*}}text[@text-anchor='{a}']")}
        for axis, a in (("x", "middle"), ("y", "end"))
    )
    assert across[0] < across[1]
    assert up[0] > up[1]
    source = tex.render(content.questions(exercise))
    for (x, y), dot in zip(t.data, picture.findall("{*}circle"), strict=True):
        place = float(dot.get("cx")), float(dot.get("cy"))
        assert place == pytest.approx((across[x], up[y]), abs=3.2)
        assert rf"\put({x:g},{y:g}){{\makebox(0,0){{$\bullet$}}}}" in source


def test_moodle_gives_each_slip_its_own_hint(folder, key):
    """Moodle reads these paths, and takes the first answer within whose tolerance a number lies."""
    quiz = ElementTree.parse(folder / "moodle.xml").getroot()
    assert (quiz.tag, quiz.findtext("question/category/text")) == ("quiz", "LOF by hand, seed 7")

    def graded(question, number):
        for answer in question.findall("answer"):
            value, tolerance = answer.findtext("text"), float(answer.findtext("tolerance"))
            if value == "*" or abs(float(value) - float(f"{float(number):.3g}")) <= tolerance:
                return answer.get("fraction"), answer.findtext("feedback/text")

    for row, question in zip(key, quiz.findall("question[@type='numerical']"), strict=True):
        assert f"variant {row['variant']}," in question.findtext("name/text")
        assert "A ({}, {})".format(*row["points"]["A"]) in question.findtext("questiontext/text")
        assert graded(question, row["lof"])[0] == "100"
        assert "No common slip" in graded(question, 999)[1]
        for slip, words in {
            "reversed_rd": "wrong direction",
            "plain_distance": "plain distances",
            "inverted_ratio": "upside down",
            "self_as_neighbor": "its own neighbor",
            "dropped_tie": "tied neighbor",
            "dropped_tie_2": "tied neighbor",
            "divided_by_k": "division by k",
        }.items():
            fraction, hint = graded(question, row[slip])
            assert (fraction, words in hint) == ("0", True)


def test_nothing_is_overwritten(tmp_path, capsys):
    (tmp_path / "answers.tex").write_text("edited")
    for target, fix in ((tmp_path, "--force"), (tmp_path / "answers.tex", "the name of a folder")):
        assert main(["worksheet", "-o", str(target)]) == 1
        assert fix in capsys.readouterr().err
    assert main(["worksheet", "-o", str(tmp_path / "answers.tex" / "below")]) == 1
    assert "Errno" not in capsys.readouterr().err
    assert [path.read_text() for path in tmp_path.iterdir()] == ["edited"]


@pytest.mark.parametrize("options", [{"k": 1}, {"k": 4}, {"points": 11}, {"variants": 0}])
def test_settings_that_make_no_exercise(options):
    with pytest.raises(lofedu.InputError, match=f"{next(iter(options))} must be from"):
        make_exercises(**options)


def assert_every_page_is_named(pdf):
    text = subprocess.check_output(["pdftotext", "-layout", pdf, "-"], text=True)
    headers = [" ".join(page.split()[:9]) for page in text.split("\f")[:-1]]
    if pdf.stem == "worksheet":
        wanted = [f"Variant {v}, seed 0, page {p} of 2. Name:" for v in (1, 2) for p in (1, 2)]
        assert headers == wanted
    else:
        assert all(re.match(r"Answer key. Variant.*, seed 0", header) for header in headers)


@needs_pdftotext
@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
@pytest.mark.parametrize("options", [LARGEST, "--points 7 -k 3 --ties --metric euclidean"])
def test_the_latex_prints_named_pages_within_the_margins(tmp_path, options):
    write(tmp_path, f"--variants 2 {options}")
    for name in ("worksheet", "answers"):
        command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", f"{name}.tex"]
        run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert run.returncode == 0, run.stdout
        assert "Overfull" not in run.stdout
        assert_every_page_is_named(tmp_path / f"{name}.pdf")


@needs_pdftotext
def test_the_html_prints_named_pages(tmp_path):
    write(tmp_path, f"--variants 2 {LARGEST}")
    with chromium() as browser:
        tab = browser.new_page()
        for name in ("worksheet", "answers"):
            tab.goto((tmp_path / f"{name}.html").as_uri())
            for paper in ("A4", "Letter"):
                tab.pdf(path=tmp_path / f"{name}.pdf", format=paper)
                assert_every_page_is_named(tmp_path / f"{name}.pdf")
