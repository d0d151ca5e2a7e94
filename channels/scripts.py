"""Joins the files of a script that an application loads from Tocsin."""

import json
from collections.abc import Iterable, Mapping


def one_script(constants: Mapping[str, object], parts: Iterable[str]) -> str:
    """The parts share one scope, in their order, and the page sees none of their names."""
    lines = [
        '(() => {\n"use strict";',
        *(f"const {k} = {json.dumps(v, ensure_ascii=False)};" for k, v in constants.items()),
        *parts,
        "})();\n",
    ]
    return "\n".join(lines)
