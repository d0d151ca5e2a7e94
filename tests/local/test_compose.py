"""What can be checked of the container files without a Docker engine."""

import os
import re
import stat
import subprocess
import sys
import tomllib
from pathlib import Path

import yaml
from temporalio.api.workflowservice.v1 import DescribeNamespaceRequest
from temporalio.client import Client

from tocsin.local.programs import find_temporal

ROOT = Path(__file__).parents[2]
FILES = [ROOT / "docker-compose.yml", ROOT / "docker-compose.temporal.yml"]
DOCUMENTS = [yaml.safe_load(file.read_text()) for file in FILES]
SERVICES = {name: each for document in DOCUMENTS for name, each in document["services"].items()}
DOCKERFILE = (ROOT / "Dockerfile").read_text()


def test_the_files_follow_the_compose_schema():
    check = [sys.executable, "-m", "check_jsonschema", "--builtin-schema=vendor.compose-spec"]
    done = subprocess.run([*check, *FILES], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_every_image_is_pinned():
    images = [service["image"] for service in SERVICES.values() if "build" not in service]
    for image in images + re.findall(r"^FROM (\S+)", DOCKERFILE, re.MULTILINE):
        assert re.search(r":\d+\.\d+", image), image


def test_every_server_has_a_health_check_and_is_waited_for():
    jobs = {name for name, service in SERVICES.items() if service["restart"] == "no"}
    for name, service in SERVICES.items():
        assert name in jobs or service["healthcheck"]["test"]
        for needed, wait in service.get("depends_on", {}).items():
            assert needed in SERVICES
            done = "service_completed_successfully" if needed in jobs else "service_healthy"
            assert wait["condition"] == done


def test_ports_are_published_on_loopback_only():
    ports = [port for service in SERVICES.values() for port in service.get("ports", [])]
    assert {port.split(":")[0] for port in ports} == {"127.0.0.1"}


def test_data_is_in_named_volumes_and_mounted_files_exist():
    named = {name for document in DOCUMENTS for name in document["volumes"]}
    for service in SERVICES.values():
        sources = [volume.split(":")[0] for volume in service.get("volumes", [])]
        assert all(source in named or (ROOT / source).is_file() for source in sources)
        if service.get("image", "").startswith("postgres:"):
            assert named & set(sources)


def test_no_secret_has_a_default():
    for service in SERVICES.values():
        for name, value in service["environment"].items():
            if value and re.search("PASSWORD|PWD|SECRET|DATABASE_URL|EMAIL_URL", name):
                assert re.search(r"\$\{\w+:\?", value), name


def test_tocsin_runs_without_root_and_has_time_to_finish_its_sends():
    assert re.findall(r"^USER (\S+)", DOCKERFILE, re.MULTILINE) == ["10001"]
    for name in ("migrate", "api", "worker"):
        assert "user" not in SERVICES[name]
        assert SERVICES[name]["stop_grace_period"] == "45s"


def test_the_build_context_holds_all_of_the_wheel():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    wheel = project["tool"]["hatch"]["build"]["targets"]["wheel"]
    allowed = re.findall(r"^!(.+)", (ROOT / ".dockerignore").read_text(), re.MULTILINE)
    for path in [*wheel["only-include"], *wheel.get("force-include", {})]:
        assert any(Path(path).is_relative_to(entry) for entry in allowed), path


def test_make_env_writes_private_secrets_and_never_replaces_them(tmp_path):
    script, env = ROOT / "deploy" / "make-env.sh", tmp_path / ".env"
    subprocess.run([script], cwd=tmp_path, check=True)
    written = env.read_text()

    required = set(re.findall(r"\$\{(\w+):\?", "".join(file.read_text() for file in FILES)))
    assert set(re.findall(r"^(\w+)=", written, re.MULTILINE)) == required
    assert len(set(re.findall(r"=([0-9a-f]{64})\n", written))) == 3
    assert stat.S_IMODE(env.stat().st_mode) == 0o600
    assert subprocess.run([script], cwd=tmp_path).returncode == 1
    assert env.read_text() == written


async def test_the_namespace_job_creates_the_namespace_and_can_run_again(temporal, tmp_path):
    environment = {
        "PATH": f"{find_temporal().parent}:{os.defpath}",
        "HOME": str(tmp_path),
        "TEMPORAL_ADDRESS": temporal.address,
        "TEMPORAL_NAMESPACE": "composed",
        "RETENTION": "96h",
    }
    for _ in range(2):
        subprocess.run([ROOT / "deploy/temporal/namespace.sh"], env=environment, check=True)

    service = (await Client.connect(temporal.address)).workflow_service
    made = await service.describe_namespace(DescribeNamespaceRequest(namespace="composed"))
    assert made.config.workflow_execution_retention_ttl.seconds == 96 * 3600
