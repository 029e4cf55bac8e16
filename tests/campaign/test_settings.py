import re

import pytest

from tests.support.needs import ROOT
from tests.support.processes import joute


def test_every_variable_is_documented():
    source = "".join(path.read_text() for path in (ROOT / "campaign").rglob("*.py"))
    read = set(re.findall(r'"(JOUTE_[A-Z_]+|[A-Z]+_URL)"', source))
    documented = set(re.findall(r"^\| `([A-Z_]+)`", (ROOT / "docs/operators.md").read_text(), flags=re.MULTILINE))
    assert read == documented


@pytest.mark.parametrize(
    ("variable", "value"),
    [
        ("DATABASE_URL", "nonsense"),
        ("REDIS_URL", "localhost"),
        ("JOUTE_URL", "joute.example.org"),
        ("EMAIL_URL", "consolemail://"),
        ("JOUTE_JOB_SECONDS", "soon"),
        ("JOUTE_LEASE_SECONDS", "0"),
        ("JOUTE_SECRET_KEY", "change-me"),
    ],
)
def test_wrong_setting_is_named_without_a_traceback(tmp_path, variable, value):
    done = joute("manage", "check", JOUTE_DATA_DIR=tmp_path, **{variable: value})
    assert done.returncode == 1
    assert variable in done.stderr
    assert "Traceback" not in done.stderr


def test_pins_hold_versions_and_no_address():
    lines = (ROOT / "constraints.txt").read_text().splitlines()
    assert [line for line in lines if not re.fullmatch(r"[\w.-]+==[\w.]+( ; [^/]+)?", line)] == []
