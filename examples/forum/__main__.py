"""python -m examples.forum [--port N] [--data-dir D]"""

import argparse
import json
import os
from pathlib import Path

import uvicorn

from .app import build_forum

parser = argparse.ArgumentParser(description="A small forum that uses Tocsin.")
parser.add_argument("--port", type=int, default=8080)
parser.add_argument(
    "--data-dir",
    type=Path,
    default=os.environ.get("TOCSIN_DATA_DIR", ".tocsin"),
    help="the folder of `tocsin dev`, unless TOCSIN_URL and TOCSIN_API_KEY are set",
)
options = parser.parse_args()

url, key = os.environ.get("TOCSIN_URL"), os.environ.get("TOCSIN_API_KEY")
if not (url and key):
    try:
        local = json.loads((options.data_dir / "dev.json").read_text())
    except FileNotFoundError:
        parser.error(f"there is no dev.json in {options.data_dir}: start `tocsin dev` first")
    url, key = local["api_url"], local["api_key"]

forum = build_forum(f"http://127.0.0.1:{options.port}", url, key)
uvicorn.run(forum, host="127.0.0.1", port=options.port, access_log=False)
