import re
import sys
import tomllib
from contextlib import AsyncExitStack
from pathlib import Path

import pytest

from channels.registry import GROUP, SHIPPED
from tests.channels.drivers import DRIVERS
from tests.cli.conftest import Shell

GUIDE = (Path(__file__).parents[2] / "docs" / "channels.md").read_text()
BLOCKS = dict(re.findall(r"```(\w+)\n(.*?)```", GUIDE, re.DOTALL))
ENTRIES = tomllib.loads(BLOCKS["toml"])["project"]["entry-points"][GROUP]
# From the registry, so that a channel with no driver fails.
NAMES = [*(kind.name for kind in SHIPPED), *ENTRIES]
# No setting turns these off.
ALWAYS_THERE = [kind.name for kind in SHIPPED if not kind.needs_setting]


@pytest.fixture
def shell(tmp_path):
    return Shell(tmp_path)


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Lays a distribution out as an installer would. Gives the folder, for another process."""
    site = tmp_path / "site"

    def lay_out(module, source, entries):
        info = site / f"{module}-1.0.dist-info"
        info.mkdir(parents=True)
        (site / f"{module}.py").write_text(source)
        (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {module}\nVersion: 1.0\n")
        lines = [f"[{GROUP}]", *(f"{name} = {value}" for name, value in entries.items())]
        (info / "entry_points.txt").write_text("\n".join(lines))
        sys.modules.pop(module, None)
        monkeypatch.syspath_prepend(site)
        return str(site)

    return lay_out


@pytest.fixture
async def drivers(install):
    """Every registered channel's, by its name, with the guide's plugin installed."""
    install("tocsin_pager", BLOCKS["python"], ENTRIES)
    async with AsyncExitStack() as servers:
        yield {n: await servers.enter_async_context(DRIVERS[n]().serving()) for n in NAMES}


@pytest.fixture(params=NAMES)
def driver(request, drivers):
    return drivers[request.param]


@pytest.fixture
def stack_on(drivers, make_stack, tmp_path):
    """A stack with every channel set up, whose type `comment` goes by those that are named."""

    async def make(*route, users=("ada",), spec=(), **options):
        environment = {"PYTHONPATH": str(tmp_path / "site")}
        for driver in drivers.values():
            environment |= driver.environment
            options = driver.settings | options
        stack = await make_stack(**{"environment": environment} | options)
        steps = [{"channel": step} if isinstance(step, str) else step for step in route]
        if steps:
            await stack.add_type(route=steps, **dict(spec))
        for user in users:
            profile = {"name": user, "addresses": {}}
            for driver in drivers.values():
                own = driver.profile(driver.address(user))
                profile |= own | {"addresses": profile["addresses"] | own.get("addresses", {})}
            await stack.change_user(user, **profile)
            for driver in (drivers.get(step["channel"]) for step in steps):
                if hasattr(driver, "subscribe"):
                    await driver.subscribe(stack, user)
        return stack

    return make
