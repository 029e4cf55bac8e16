import json
import pickle
import re
import subprocess
import sys

import pandas as pd
import pytest

import joute
from tests.journeys.test_extension import install
from tests.support import processes
from tests.support.harem import collection
from tests.support.needs import ROOT


def blocks(page):
    return re.findall(r"```\w+\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)


def test_manuals_example_runs_and_loads_no_django():
    code = blocks("python.md")[0] + "import sys; print(report, 'django' in sys.modules)"
    printed = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert re.search(r"Macro-F1.*66\.7.*False", printed, re.DOTALL)


def test_lists_mappings_frames_and_files_give_the_same_figures(tmp_path):
    (gold := tmp_path / "gold.csv").write_text("key,label\na,1\nb,2\nc,2\n")
    frame = pd.DataFrame({"key": ["c", "b", "a"], "prediction": [1, 2, 1]})
    runs = {"list": [1, 2, 1], "mapping": {"c": 1, "a": 1, "b": 2}, "frame": frame, "file": str(gold)}
    table = joute.rank("labels", gold, runs, id="key", classes=[1, 2], ranking="accuracy").to_pandas()
    assert table[["rank", "run", "overall.accuracy"]].to_numpy().tolist() == [
        [1, "file", 1],
        *([2, name, pytest.approx(2 / 3)] for name in ("list", "mapping", "frame")),
    ]


def test_terms_take_annotators_and_scores():
    gold = {"AB": ["hive", "bee"], "CD": ["hive"], "EF": ["hive", "wax"]}
    report = joute.score("terms", gold, {"hive": 3.5, "bee": -1}, threshold=0)
    assert report.metrics["exact.f1"] == 1
    assert list(report.to_pandas()["view"]) == ["reference", "annotator-AB", "annotator-CD", "annotator-EF"]


def test_harem_takes_its_flags_as_keywords(tmp_path):
    for name, text in (("gold", "[Rita/PESSOA] em [Braga/LOCAL]"), ("run", "Rita em [Braga/LOCAL]")):
        (tmp_path / name).write_bytes(collection(text).data)
    recalls = [
        joute.score("harem", tmp_path / "gold", tmp_path / "run", scenario=each).metrics["strict.identification.recall"]
        for each in (None, "LOCAL")
    ]
    assert recalls == [0.5, 1]


def test_lower_error_ranks_first_and_is_said_to():
    compared = joute.compare("numbers", [1, 2, 3], {"far": [3, 4, 5], "<near>": [1, 2, 4]}, ranking="mae", resamples=50)
    assert compared.to_pandas().loc[0, ["first", "difference"]].tolist() == ["<near>", pytest.approx(-5 / 3)]
    assert "MAE, where lower is better" in repr(compared)
    assert "&lt;near&gt;" in compared._repr_html_()


def test_unusable_data_names_each_run_and_item():
    with pytest.raises(joute.UnusableFile) as refused:
        joute.rank("numbers", [1, 2], {"ours": [1, float("nan")], "theirs": "absent.csv"})
    problems = pickle.loads(pickle.dumps(refused.value)).problems
    assert [(each.file, each.line) for each in problems] == [("ours", 2), ("absent.csv", None)]


@pytest.mark.parametrize(
    ("error", "kind", "options"),
    [
        (ValueError, "poems", {}),
        (TypeError, "labels", {"clases": "a"}),
        (ValueError, "labels", {"missing": "skip"}),
        (ValueError, "sets", {"ignore_case": "no"}),
        (ValueError, "terms", {"min_votes": 0}),
    ],
)
def test_wrong_call_names_the_argument(error, kind, options):
    with pytest.raises(error, match=next(iter(options), kind)):
        joute.score(kind, ["a"], ["a"], **options)


def test_manuals_plug_in_installs_as_it_is_written(tmp_path):
    project, module = blocks("plugins.md")[:2]
    (package := tmp_path / "project/joute_clusters").mkdir(parents=True)
    (package.parent / "pyproject.toml").write_text(project)
    (package / "__init__.py").write_text(module)
    rows = [{"term": term, "cluster": cluster} for term, cluster in zip("abcd", [1, 1, 1, 2], strict=True)]
    (tmp_path / "gold.json").write_text(json.dumps({"data": rows}))
    (tmp_path / "run.csv").write_text("term,cluster\na,x\nb,x\nz,y\n")
    (tmp_path / "bad.csv").write_text("word\na\n")
    where = {"cwd": tmp_path, "PYTHONPATH": f"{install(package.parent, tmp_path)}:{ROOT}"}
    scored, refused = (
        processes.joute("score", "clusters", "--gold", "gold.json", run, "--format", "json", **where)
        for run in ("run.csv", "bad.csv")
    )
    expected = {"overall.f1": 4 / 9, "overall.precision": 2 / 3, "overall.recall": 1 / 3}
    assert json.loads(scored.stdout)["metrics"] == pytest.approx(expected)
    assert (refused.returncode, refused.stderr) == (1, "bad.csv: Give each row a term and a cluster, in UTF-8.\n")
