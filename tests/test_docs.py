"""The docs say what the product does: the README's snippets run, and what they name exists."""

import asyncio
import os
import re
import sys
from pathlib import Path

import pytest

from channels.registry import SHIPPED
from config.settings import Settings

ROOT = Path(__file__).parents[1]
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("examples/*/README.md")]


def blocks(language):
    return re.findall(rf"^```{language}\n(.*?)^```", (ROOT / "README.md").read_text(), re.M | re.S)


async def test_the_readmes_snippets_run_as_printed(stack):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = {"PATH": path, "TOCSIN_URL": stack.url, "TOCSIN_API_KEY": stack.key}

    async def run(*command):
        process = await asyncio.create_subprocess_exec(
            *command, env=environment, stdout=asyncio.subprocess.PIPE
        )
        printed, _ = await process.communicate()
        assert process.returncode == 0
        return printed.decode()

    # The first two start a stack, which the tests of `make demo` and `tocsin dev` do.
    await run("sh", "-ec", "".join(blocks("sh")[2:]).replace("http://127.0.0.1:8000", stack.url))
    await stack.wait_for_delivery(status="sent")
    command, *shown = blocks("console")[0].splitlines()
    printed = await run("sh", "-ec", command.removeprefix("$ "))
    environment["PYTHONPATH"] = str(ROOT / "clients/python")
    await run(sys.executable, "-c", blocks("python")[0])

    def without_ids_and_times(lines):
        return [re.sub(r"\S*\d\S*", "", line).split() for line in lines if line.strip()]

    assert without_ids_and_times(printed.splitlines()) == without_ids_and_times(shown)
    assert [mail.subject for mail in await stack.wait_for_mail(2)] == ["Bo replied", "Cy replied"]


def test_every_setting_is_described_and_no_other():
    described = set(re.findall(r"TOCSIN_\w+", (ROOT / "docs/settings.md").read_text()))

    of_channels = {n for k in SHIPPED for n in (k.setting, *k.secret_settings, *k.plain_settings)}
    own = {f"TOCSIN_{name.upper()}" for name in Settings.model_fields}
    assert described == own | of_channels


@pytest.mark.settings(worker=False)
async def test_every_route_that_the_docs_name_exists(stack):
    def shape(path):
        return re.sub(r"\{\w+\}", "{}", path)

    paths = (await stack.get("/openapi.json"))["paths"]
    routes = {(method.upper(), shape(path)) for path in paths for method in paths[path]}
    named = {
        (method, shape(path))
        for page in PAGES
        for methods, path in re.findall(r"`([A-Z][A-Z, ]+) (/v1/[\w/{}-]+)[`?]", page.read_text())
        for method in methods.split(", ")
    }

    assert len(named) > 50
    assert named - routes == set()


def test_every_link_leads_to_a_file_and_a_heading():
    for page in PAGES:
        for target, heading in re.findall(r"\]\((?!http|{{)([^)#]*)#?([^)]*)\)", page.read_text()):
            file = page.parent / target if target else page
            assert file.exists(), f"{page.name} links to {target}"
            if heading:
                titles = re.findall(r"^#+ (.*)", file.read_text().lower(), re.M)
                slugs = [re.sub(r"[^\w -]", "", title).replace(" ", "-") for title in titles]
                assert heading in slugs, f"{page.name} links to {target}#{heading}"
