"""Whether each installed channel loads, and takes its settings."""

from collections.abc import Mapping

import httpx

from channels.base import Setup
from channels.http_calls import trusted_certificates
from channels.links import SignedLinks
from channels.registry import installed
from channels.shielded import Shielded
from config.settings import Settings
from rules.errors import Invalid
from rules.tokens import Tokens
from rules.types import BUILT_IN
from rules.webhooks import new_secret
from tocsin.checks.findings import Finding


async def check_channels(
    settings: Settings, environment: Mapping[str, str], *, try_them: bool = False
) -> tuple[list[Finding], dict[str, Finding]]:
    """The faults of their settings, and a finding on each that was set up. Email has its own."""
    try:
        kinds = [kind for kind in installed() if kind.name not in BUILT_IN]
    except Invalid as error:
        return [Finding("Channels", "failed", error.detail, "Mend or remove its package.")], {}
    faults, set_up = [], {}
    links = SignedLinks(settings.public_url, Tokens(*settings.secrets))
    async with httpx.AsyncClient(verify=trusted_certificates()) as http:
        # Nothing is sent, so any signing secret will do.
        setup = Setup(environment, http, new_secret(), settings, links)
        for kind in kinds:
            try:
                if (channel := Shielded(kind, setup)).is_set_up and not channel.is_unasked:
                    finding = await _finding(channel, try_them)
                    # This makes its providers, which may refuse the settings too.
                    await channel.close()
                    set_up[kind.name] = finding
            except Invalid as error:
                faults.append(Finding(error.field or kind.setting, "failed", error.detail))
    return faults, set_up


async def _finding(channel: Shielded, try_it: bool) -> Finding:
    if not (try_it and channel.does("check")):
        untried = f"the {channel.name} channel takes it. Only a message can try it out"
        return Finding(channel.setting, "ok", untried)
    try:
        return Finding(channel.setting, "ok", await channel.check())
    except Invalid as error:
        return Finding(channel.setting, "failed", error.detail)


def check_caps(refused: Mapping[str, int]) -> list[Finding]:
    remedy = "Raise its cap if that is too low, and then retry the failed deliveries."
    return [
        Finding("Daily cap", "warning", f"messages by {name} that it stopped today: {n:,}", remedy)
        for name, n in refused.items()
    ]
