"""The peer of the email benchmarks."""

import asyncio
import json
import subprocess
import sys
from pathlib import Path

from bench.mail import smtp_sink
from bench.rig import Rig

PLAIN = {
    "subject": "{{ who }} replied",
    "content": "Hi {{ name }}\n" + "text\n" * 60,
    "html_content": "<p>Hi {{ name }}</p>" + "<p style='margin:0'>text</p>\n" * 120,
}


async def post_office_rate(
    rig: Rig, count: int, *, singly: bool = False, template: dict[str, str] = PLAIN
) -> float:
    """Emails a second, from queueing the first to sending the last."""
    peer = Path(__file__).with_name("post_office_peer.py")
    with smtp_sink(rig) as sink, rig.empty_database() as url:
        command = [sys.executable, "-P", str(peer), url, str(sink.port), str(count)]
        command += ["singly"] * singly
        given = json.dumps(template).encode()
        printed = await asyncio.to_thread(subprocess.check_output, command, input=given)
        if (sent := await sink.count()) != count:
            raise RuntimeError(f"django-post_office sent {sent} emails, not {count}")
    return count / float(printed)
