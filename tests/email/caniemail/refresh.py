"""Writes support.json from the data of Can I email: python refresh.py FILE

FILE is https://www.caniemail.com/api/data.json, or data/caniemail.json of the npm package
`caniemail`.
"""

import json
import re
import sys
from pathlib import Path

PROGRAMS = {
    "gmail": ["desktop-webmail", "ios", "android"],
    "apple-mail": ["macos", "ios"],
    "outlook": ["windows", "outlook-com", "ios", "android"],
    "yahoo": ["desktop-webmail", "ios", "android"],
}
COLUMNS = [(family, platform) for family in PROGRAMS for platform in PROGRAMS[family]]


def newest(results):
    return results[max(results, key=lambda version: [*map(int, re.findall(r"\d+", version))])]


def row(stats):
    return "".join(
        newest(stats[family].get(platform, {"0": "u"}))[0] for family, platform in COLUMNS
    )


if __name__ == "__main__":
    data = json.loads(Path(sys.argv[1]).read_text(encoding="utf-8"))
    extract = {
        "source": "Can I email, https://www.caniemail.com/. See LICENSE.",
        "date": data["last_update_date"][:10],
        "letters": "One for each program, in its newest test: y yes, a partly, n no, u unknown.",
        "programs": [" ".join(column) for column in COLUMNS],
        "features": {
            feature["slug"]: row(feature["stats"])
            for feature in data["data"]
            if feature["category"] in ("html", "css")
        },
    }
    Path(__file__).with_name("support.json").write_text(json.dumps(extract, indent=1) + "\n")
