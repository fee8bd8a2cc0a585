import shutil
import subprocess

import pytest
from reference import exact_lof

import lofedu
from lofedu.cli import main
from lofedu.lesson.exercises import make_exercises


@pytest.mark.parametrize("ties", [False, True])
@pytest.mark.parametrize("metric", ["manhattan", "euclidean", "chebyshev"])
@pytest.mark.parametrize(("points", "k"), [(5, 2), (8, 3)])
def test_exercises_tell_the_slips_apart(points, k, metric, ties):
    exercises = make_exercises(3, points, k, metric, ties)
    assert len({exercise.focus.trace.data.tobytes() for exercise in exercises}) == 3
    for exercise in exercises:
        focus, t = exercise.focus, exercise.focus.trace
        assert focus.lof == pytest.approx(float(exact_lof(t.data, k, metric)[focus.row].lof))
        assert (t.neighbor_count.max() > k) == (len(focus.neighbors) > k) == ties
        assert len(exercise.wrong_answers) == 4 + 2 * ties
        for slip, lof in exercise.wrong_answers.items():
            assert slip.name in lofedu.check(focus, lof=round(lof, 3)).mistakes


def test_a_variant_depends_on_the_seed_but_not_on_the_class_size():
    def second(**options):
        return make_exercises(**options)[1].focus.trace.data.tolist()

    assert second(variants=2) == second(variants=5) != second(variants=2, seed=1)


def test_the_command_keeps_the_answers_apart_and_overwrites_nothing(tmp_path, capsys):
    command = ["worksheet", "-o", str(tmp_path), "--variants", "2"]
    assert main(command) == 0
    score = f"{make_exercises(2)[1].focus.lof:.4g}"
    for suffix in ("html", "tex"):
        assert score in (tmp_path / f"answers.{suffix}").read_text("utf-8")
        assert "step by step" not in (tmp_path / f"worksheet.{suffix}").read_text("utf-8")
    (tmp_path / "worksheet.html").unlink()
    (tmp_path / "answers.tex").write_text("edited")
    assert main(command) == 1
    assert "--force" in capsys.readouterr().err
    assert (tmp_path / "answers.tex").read_text() == "edited"
    assert not (tmp_path / "worksheet.html").exists()


@pytest.mark.parametrize("options", [{"k": 1}, {"k": 4}, {"points": 11}, {"variants": 0}])
def test_settings_that_make_no_exercise(options):
    with pytest.raises(lofedu.InputError, match=f"{next(iter(options))} must be from"):
        make_exercises(**options)


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
@pytest.mark.parametrize("options", ["--variants 2", "--points 10 -k 4 --ties --metric euclidean"])
def test_the_latex_compiles_within_the_margins(tmp_path, options):
    main(["worksheet", "-o", str(tmp_path), *options.split()])
    for name in ("worksheet.tex", "answers.tex"):
        command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", name]
        run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert run.returncode == 0, run.stdout
        assert "Overfull" not in run.stdout
