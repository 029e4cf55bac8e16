"""docker-compose.yml as Compose reads it, with its commands run as plain processes. No container is started."""

import json
import os
import re
import shutil
import subprocess
from contextlib import ExitStack
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest

from tests.support import servers
from tests.support.needs import ROOT, program
from tests.support.processes import JOUTE, Service, clean_environment, free_port, wait_until
from tests.support.site import PASSWORD, Visitor

pytestmark = pytest.mark.journey

READY = {"redis": "Ready to accept", "web": "Joute is at", "worker": "Scoring the uploads", "sweeper": "Sweeping"}


def compose_config(folder, dot_env):
    shutil.copy(ROOT / "docker-compose.yml", folder)
    (folder / ".env").write_text(dot_env)
    command = [program("docker-compose"), "--project-name", "joute", "config", "--format", "json"]
    return subprocess.run(command, cwd=folder, env=clean_environment(), capture_output=True, text=True)


def test_compose_has_no_default_password(tmp_path):
    done = compose_config(tmp_path, "")
    assert (done.returncode > 0, "Put POSTGRES_PASSWORD in .env" in done.stderr) == (True, True)


def test_quoted_password_reaches_the_site_and_the_database_alike(tmp_path):
    services = json.loads(compose_config(tmp_path, "POSTGRES_PASSWORD='$a/%41'").stdout)["services"]
    passwords = services["web"]["environment"]["PGPASSWORD"], services["postgres"]["environment"]["POSTGRES_PASSWORD"]
    assert passwords == ("$$a/%41", "$$a/%41")  # Compose doubles a dollar sign that it prints


def test_image_runs_as_a_user_who_owns_the_volume(tmp_path):
    dockerfile = (ROOT / "Dockerfile").read_text()
    [user], [data_dir] = re.findall(r"(?m)^USER (\w+)", dockerfile), re.findall(r"JOUTE_DATA_DIR=(\S+)", dockerfile)
    assert user != "root"
    assert re.search(f"--owner {user} .*{data_dir}\n", dockerfile)
    services = json.loads(compose_config(tmp_path, "POSTGRES_PASSWORD=x").stdout)["services"]
    volumes = {name: [each["target"] for each in service.get("volumes", [])] for name, service in services.items()}
    assert volumes["web"] == volumes["worker"] == volumes["sweeper"] == [data_dir]


def test_its_commands_serve_and_score_and_its_health_checks_can_pass_and_fail(tmp_path):
    dead_proxy = f"http_proxy=http://127.0.0.1:{free_port()}\nno_proxy=\n"
    config = compose_config(tmp_path, f"POSTGRES_PASSWORD=s3cret\nJOUTE_LEASE_SECONDS=8\n{dead_proxy}")
    assert config.returncode == 0, config.stderr
    with ExitStack() as stack:
        database = stack.enter_context(servers.postgresql())
        ports = {"5432": urlsplit(database.url).port, "6379": free_port(), "8000": free_port()}
        services = on_this_machine(config.stdout, ports)
        # As the image does, for POSTGRES_USER.
        subprocess.run([program("psql"), database.url, "--command", "CREATE DATABASE joute"], check=True)
        path = os.pathsep.join([str(Path(JOUTE).parent), str(Path(program("pg_isready")).parent), os.environ["PATH"]])

        def place(name):
            variables = services[name].get("environment", {})
            return {"cwd": tmp_path, "env": clean_environment(**variables, JOUTE_DATA_DIR=tmp_path / "data", PATH=path)}

        def is_healthy(name):
            return subprocess.run(services[name]["healthcheck"]["test"][1:], **place(name)).returncode == 0

        assert is_healthy("postgres")
        started = {}
        for name, ready in READY.items():
            assert set(services[name].get("depends_on", ())) <= {"postgres", *started}
            service = Service(services[name]["command"], tmp_path / f"{name}.log", ready, **place(name))
            started[name] = stack.enter_context(service)
            wait_until(lambda: is_healthy(name), f"{name} to be healthy")  # noqa: B023

        site, gold = SimpleNamespace(url=services["web"]["environment"]["JOUTE_URL"]), tmp_path / "gold.txt"
        gold.write_text("hive\nwax\n")
        boss = Visitor(site).go(re.search(r"/setup/\S+", started["web"].log.read_text())[0])
        boss.press("Create the account", name="Boss", email="boss@example.org", password=PASSWORD)
        boss.organise("bees", "terms", reference_gold=gold)
        boss.enter("bees", "OWN").upload("bees", text="hive")
        boss.wait_for_score()
        page = boss.go("/workers/").page.get_text()
        assert all(f":{started[name].process.pid}" in page for name in ("worker", "sweeper"))

        for name in ("worker", "web", "sweeper"):  # on one machine, web's own sweeper would pass for the other
            started[name].stop()
            assert not is_healthy(name)
    assert not any("Traceback" in service.log.read_text() for service in started.values())


def on_this_machine(config, ports):
    """The services, with loopback for each one's host, and private ports."""
    services = json.loads(config)["services"]
    for service in services.values():
        used = {key: service[key] for key in ("command", "environment", "healthcheck") if service.get(key)}
        text = re.sub(r"\b(postgres|redis)(?=:\d)|0\.0\.0\.0", "127.0.0.1", json.dumps(used))
        service |= json.loads(re.sub("|".join(ports), lambda found: str(ports[found[0]]), text))
    return services
