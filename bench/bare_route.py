"""The least that FastAPI can do with one indexed query: the yardstick for an agent's poll."""

import hashlib
import json
import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import FastAPI, Request
from fastapi.responses import JSONResponse
from psycopg_pool import AsyncConnectionPool

pool = AsyncConnectionPool(
    os.environ["DATABASE_URL"], max_size=10, open=False, kwargs={"autocommit": True}
)


@asynccontextmanager
async def lifespan(_: FastAPI) -> AsyncIterator[None]:
    async with pool:
        yield


app = FastAPI(lifespan=lifespan)


@app.post("/api/fleet/orbit/config")
async def config(request: Request) -> JSONResponse:
    digest = hashlib.sha256(json.loads(await request.body())["orbit_node_key"].encode()).digest()
    async with pool.connection() as connection:
        found = await connection.execute(
            "SELECT id FROM hosts WHERE node_key_digest = %s", [digest]
        )
        return JSONResponse({}, 200 if await found.fetchone() else 401)
