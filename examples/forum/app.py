"""The forum's pages, and the three routes that exist for Tocsin."""

import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, Depends, FastAPI, Form, HTTPException, Request, Response
from fastapi.responses import JSONResponse, RedirectResponse
from fastapi.staticfiles import StaticFiles
from fastapi.templating import Jinja2Templates
from starlette.middleware.sessions import SessionMiddleware
from tocsin_client import AsyncTocsin, BadSignature, TocsinError

from .board import ALLOTMENT, COMMUNITIES, PEOPLE, Community, Post, Thread, sample_threads
from .notices import Notices

HERE = Path(__file__).parent
router = APIRouter()
templates = Jinja2Templates(HERE / "templates")


class Stop(HTTPException):
    """Shown as a page."""


def signed_in(request: Request) -> str:
    if (user := request.session.get("user")) is None:
        raise Stop(401, "Sign in first.")
    return str(user)


User = Annotated[str, Depends(signed_in)]


def readable(thread_id: str, user: User, request: Request) -> Thread:
    thread: Thread | None = request.app.state.threads.get(thread_id)
    if thread is None or not thread.admits(user):
        raise Stop(404, "There is no such thread, or it is private.")
    return thread


def visited(community: str = ALLOTMENT.id) -> Community:
    if community not in COMMUNITIES:
        raise Stop(404, "There is no such community.")
    return COMMUNITIES[community]


def notices_of(request: Request) -> Notices:
    notices: Notices = request.app.state.notices
    return notices


Visited = Annotated[Community, Depends(visited)]
Readable = Annotated[Thread, Depends(readable)]
Notifier = Annotated[Notices, Depends(notices_of)]
Text = Annotated[str, Form(max_length=4000, pattern=r"^[^\x00]+$")]


def page(request: Request, template: str, status: int = 200, **values: Any) -> Response:
    shared = {
        "user": request.session.get("user"),
        "people": PEOPLE,
        "communities": COMMUNITIES.values(),
        "community": ALLOTMENT,
        "tocsin_url": request.app.state.tocsin_url,
    }
    return templates.TemplateResponse(request, template, shared | values, status)


def go_to(path: str) -> Response:
    return RedirectResponse(path, 303)


@router.get("/")
async def list_threads(request: Request, community: Visited) -> Response:
    if (user := request.session.get("user")) is None:
        return page(request, "sign_in.html")
    every = request.app.state.threads.values()
    threads = [thread for thread in every if thread.community == community and thread.admits(user)]
    return page(request, "threads.html", threads=threads, community=community)


@router.post("/sign-in")
async def sign_in(request: Request, user: Annotated[str, Form()] = "") -> Response:
    """With no password, since these are sample users. With no user, it signs out."""
    request.session["user"] = user if user in PEOPLE else None
    return go_to("/")


@router.post("/threads")
async def start_thread(
    request: Request,
    user: User,
    community: Visited,
    notices: Notifier,
    title: Text,
    text: Text,
    private: Annotated[bool, Form()] = False,
) -> Response:
    thread = Thread(title, [Post(user, text)], {user} if private else None, community)
    await notices.start(thread)
    request.app.state.threads[thread.id] = thread
    return go_to(f"/threads/{thread.id}")


@router.get("/threads/{thread_id}")
async def show_thread(request: Request, thread: Readable) -> Response:
    return page(request, "thread.html", thread=thread, community=thread.community)


@router.post("/threads/{thread_id}/posts")
async def reply(thread: Readable, user: User, notices: Notifier, text: Text) -> Response:
    post = Post(user, text)
    # Stored first, since the access check may ask about it before `announce` returns.
    thread.posts.append(post)
    try:
        await notices.announce(thread, post)
    except TocsinError:
        thread.posts.remove(post)
        raise
    return go_to(f"/threads/{thread.id}#{post.id}")


@router.post("/threads/{thread_id}/posts/{post_id}/delete")
async def delete_reply(thread: Readable, post_id: str, user: User, notices: Notifier) -> Response:
    post = thread.post(post_id)
    if post is None or post.author != user or post is thread.posts[0]:
        raise Stop(403, "You can delete only your own replies.")
    await notices.withdraw(post)
    thread.posts = [other for other in thread.posts if other is not post]
    return go_to(f"/threads/{thread.id}")


@router.post("/threads/{thread_id}/members/{member}")
async def set_member(
    thread: Readable, member: str, user: User, notices: Notifier, admit: Annotated[bool, Form()]
) -> Response:
    if thread.members is None or user != thread.owner or member not in PEOPLE.keys() - {user}:
        raise Stop(403, "Only its owner chooses who else is in a private thread.")
    if admit:
        await notices.follow(thread, member)
        thread.members.add(member)
    else:
        # Tocsin is told nothing: it asks.
        thread.members.discard(member)
    return go_to(f"/threads/{thread.id}")


@router.get("/tocsin/token")
async def give_token(user: User, community: Visited, notices: Notifier) -> Response:
    """The bell fetches this at first, and again whenever its token has expired."""
    token = await notices.token_for(user, community)
    return JSONResponse({"token": token}, headers={"Cache-Control": "no-store"})


@router.get("/sw.js")
async def give_service_worker(request: Request) -> Response:
    """It must come from the forum's own origin. It shows notices while no tab is open."""
    line = f'importScripts("{request.app.state.tocsin_url}/push.js");\n'
    return Response(line, media_type="text/javascript")


@router.post("/tocsin/access")
async def check_access(request: Request, notices: Notifier) -> Response:
    try:
        return JSONResponse({"allowed": notices.allowed(request.headers, await request.body())})
    except BadSignature as error:
        raise HTTPException(401, str(error)) from None


def _explain(request: Request, error: Stop) -> Response:
    return page(request, "stopped.html", error.status_code, why=error.detail)


def _tocsin_failed(request: Request, error: TocsinError) -> Response:
    return page(request, "stopped.html", 503, why=f"Nothing was changed, as Tocsin failed: {error}")


def build_forum(site: str, tocsin_url: str, api_key: str) -> FastAPI:
    """`site` is the forum's own URL, as browsers and Tocsin reach it."""
    tocsin, threads = AsyncTocsin(tocsin_url, api_key), sample_threads()
    notices = Notices(tocsin, site, threads)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        async with tocsin:
            await notices.set_up()
            yield

    app = FastAPI(lifespan=lifespan, openapi_url=None)
    app.state.threads, app.state.notices = threads, notices
    app.state.tocsin_url = tocsin_url.rstrip("/")
    app.include_router(router)
    app.mount("/static", StaticFiles(directory=HERE / "static"))
    app.add_middleware(SessionMiddleware, secret_key=secrets.token_hex(), session_cookie="forum")
    app.exception_handler(Stop)(_explain)
    app.exception_handler(TocsinError)(_tocsin_failed)
    return app
