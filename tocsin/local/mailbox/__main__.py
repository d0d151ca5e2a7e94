"""python -m tocsin.local.mailbox FOLDER SMTP_PORT WEB_PORT"""

import asyncio
import json
import os
import sys
from pathlib import Path

import uvicorn
from aiosmtpd.smtp import SMTP

from tocsin.local.mailbox.smtp import Receiver
from tocsin.local.mailbox.stand_ins.setup import VARIABLE, StandIns
from tocsin.local.mailbox.store import Store
from tocsin.local.mailbox.web import create_app
from tocsin.local.ports import LOOPBACK


async def serve(folder: Path, smtp_port: int, web_port: int) -> None:
    store = Store(folder)
    receiver = Receiver(store)
    smtp = await asyncio.get_running_loop().create_server(
        lambda: SMTP(receiver, hostname="localhost", enable_SMTPUTF8=True), LOOPBACK, smtp_port
    )
    given = os.environ.get(VARIABLE)
    app = create_app(store, receiver, StandIns(**json.loads(given)) if given else None)
    web = uvicorn.Config(app, LOOPBACK, web_port, log_level="warning")
    await uvicorn.Server(web).serve()
    smtp.close()


if __name__ == "__main__":
    asyncio.run(serve(Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3])))
