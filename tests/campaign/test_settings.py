import json
import re
import subprocess
import sys

import pytest
from packaging.requirements import Requirement

from tests.support.needs import ROOT
from tests.support.processes import clean_environment, joute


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


def test_variables_reach_the_settings_as_meant(tmp_path):
    key, sender = "$" + "abcde" * 10, "$ender@example.org"
    variables = {"JOUTE_SECRET_KEY": key, "JOUTE_FROM_EMAIL": sender, "JOUTE_ALLOWED_HOSTS": "$HOME"}
    variables |= {"REDIS_URL": "rediss://host/0", "EMAIL_URL": "smtps://host", "JOUTE_URL": "http://localhost"}
    variables |= {"http_proxy": "http://proxy.example.org", "no_proxy": "campus"}
    shown = "[SECRET_KEY, DEFAULT_FROM_EMAIL, ALLOWED_HOSTS[3], 'required' in REDIS_URL, EMAIL_USE_SSL, exempt]"
    program = f"""from campaign.config.settings import *; import json, urllib.request as web
exempt = [bool(web.proxy_bypass(host)) for host in ("campus", "localhost:9000", "[::1]:9000", "example.org")]
print(json.dumps({shown}))"""
    environment = clean_environment(JOUTE_DATA_DIR=tmp_path, **variables)
    printed = subprocess.check_output([sys.executable, "-c", program], env=environment)
    assert json.loads(printed) == [key, sender, "$HOME", True, True, [True, True, True, False]]


@pytest.mark.parametrize(("system", "machine"), [("darwin", "x86_64"), ("darwin", "arm64"), ("linux", "x86_64")])
def test_only_intel_macs_keep_the_last_cryptography_with_a_wheel_for_them(system, machine):
    platform = {"sys_platform": system, "platform_machine": machine}
    pins = map(Requirement, re.findall(r"(?m)^cryptography==.*", (ROOT / "constraints.txt").read_text()))
    [pin] = [each for each in pins if not each.marker or each.marker.evaluate(platform)]
    assert ("48.0.1" in pin.specifier) == ((system, machine) == ("darwin", "x86_64"))


def test_pins_hold_versions_and_no_address():
    lines = (ROOT / "constraints.txt").read_text().splitlines()
    assert [line for line in lines if not re.fullmatch(r"[\w.-]+==[\w.]+( ; [^/]+)?", line)] == []
