"""A process pays for a channel's libraries only once it uses them."""

import subprocess
import sys

PROGRAM = """
import sys
from channels.registry import SHIPPED, Setup
for kind in SHIPPED:
    kind(Setup({}, None, "", None, None))
print(*sys.modules)
"""


def test_no_channel_loads_its_libraries_before_it_is_used():
    loaded = subprocess.check_output([sys.executable, "-c", PROGRAM], text=True).split()
    assert not {"aiohttp", "jwt", "phonenumbers", "resend", "slack_sdk", "webpush"} & {*loaded}
