"""A built wheel holds all that it needs and runs outside the checkout."""

import os
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

from hatchling.builders.wheel import WheelBuilder

ROOT = Path(__file__).parents[1]


def test_the_wheel_runs_outside_the_checkout(tmp_path):
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    ZipFile(wheel).extractall(tmp_path / "site")
    (tmp_path / "points.csv").write_text("name,x,y\nA,0,0\nB,0,1\nC,1,1\nD,3,0\n")

    def python(*arguments):
        environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
        command = [sys.executable, *arguments]
        return subprocess.check_output(command, cwd=tmp_path, env=environment, encoding="utf-8")

    program = "import lofedu; lofedu.Playground(); print(lofedu.__file__)"
    assert Path(python("-c", program).strip()).is_relative_to(tmp_path)
    assert (tmp_path / "site" / "lofedu" / "py.typed").exists()
    steps = "steps points.csv -k 2 --metric manhattan --point A"
    assert "7/8" in python("-m", "lofedu", *steps.split())
    python("-m", "lofedu", "audit", "points.csv", "-o", "report.html")
    assert "<svg" in (tmp_path / "report.html").read_text("utf-8")
    python("-m", "lofedu", "learn", "--no-open")
    copied = {path.name for path in (tmp_path / "lof-course").iterdir()}
    assert copied == {path.name for path in ROOT.glob("notebooks/*.ipynb")}
