"""The product as it is installed: from its wheel, away from the checkout, and with a kind of task added."""

import json
import re
import shutil
import subprocess
import sys

import pytest

from tests.support.needs import ROOT
from tests.support.processes import joute
from tests.support.site import Visitor, serving

pytestmark = pytest.mark.journey


@pytest.fixture
def installed(tmp_path):
    """A folder that holds the installed wheel. On PYTHONPATH, it hides the checkout."""
    target, pip = tmp_path / "site-packages", [sys.executable, "-m", "pip", "install", "--quiet", "--no-index"]
    subprocess.run([*pip, "--no-deps", "--no-build-isolation", "--target", target, ROOT], check=True)
    return target


def test_wheel_serves_the_demo_with_its_styles_from_any_folder(installed, tmp_path):
    with (installed / "campaign/static/css/theme.css").open("a") as stylesheet:
        stylesheet.write("/* from the wheel */")
    with serving(tmp_path, "--demo", command=installed / "bin/joute", PYTHONPATH=installed) as site:
        visitor = Visitor(site).go("/c/demo-terms/")
        paths = [tag.get("href") or tag["src"] for tag in visitor.page.select("link[href], script[src]")]
        assets = {path: visitor.get(site.url + path) for path in paths}
        theme = assets["/static/css/theme.css"].text
        assets |= {path: visitor.get(f"{site.url}/static/{path}") for path in re.findall(r'url\("\.\./(.+?)"\)', theme)}
    assert theme.endswith("/* from the wheel */")
    assert {response.status_code for response in assets.values()} == {200}


@pytest.mark.slow
def test_new_kind_takes_one_package_and_one_line(installed, tmp_path):
    shutil.copytree(ROOT / "tests/toy_kind", installed / "scoring/guess")
    registry = installed / "scoring/registry.py"
    registry.write_text(registry.read_text().replace("PACKAGES = {\n", 'PACKAGES = {\n    "guess": "scoring.guess",\n'))
    (tmp_path / "gold.txt").write_text("42")
    (tmp_path / "run.txt").write_text("39")

    def command(line):
        return joute(*line.split(), cwd=tmp_path, PYTHONPATH=installed, JOUTE_DATA_DIR=tmp_path / "data")

    report = json.loads(command("score guess --gold gold.txt run.txt --squared --format json").stdout)
    assert report["metrics"] == {"plain.distance": 9}
    assert command("manage makemigrations --check --dry-run").returncode == 0

    with serving(tmp_path, PYTHONPATH=installed) as site:
        Visitor(site).sign_up("organiser").organise(
            "toy", "guess", reference_gold=tmp_path / "gold.txt", option_squared=True
        )
        for code, guess in (("FAR", "50"), ("NEAR", "40")):
            visitor = Visitor(site).sign_up(code).enter("toy", code)
            visitor.upload("toy", text="many")
            assert "Write a whole number." in visitor.page.get_text()
            visitor.upload("toy", text=guess)
            visitor.wait_for_score()
        rows = [row.get_text(" ").split() for row in visitor.go("/c/toy/tracks/main/").page.select(".ranking tbody tr")]
    assert [(row[0], row[3], row[-1]) for row in rows] == [("1", "NEAR", "4"), ("2", "FAR", "64")]
