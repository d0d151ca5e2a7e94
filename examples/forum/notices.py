"""All that the forum says to Tocsin, and its answer to Tocsin's one question."""

from collections.abc import Mapping
from datetime import timedelta
from typing import Any

from tocsin_client import AsyncTocsin, verify

from .board import COMMUNITIES, PEOPLE, Community, Post, Thread

REPLY = "forum.reply"
# `via` is "to" for someone whom the event names, and else the topic that they follow.
TITLE = (
    "{{ who }}{% if via == 'to' %} mentioned you"
    "{% else %}{% if group.others %} and {{ group.others }} more{% endif %} replied{% endif %}"
    " in “{{ title }}”"
)


class Notices:
    def __init__(self, tocsin: AsyncTocsin, site: str, threads: Mapping[str, Thread]) -> None:
        self._tocsin, self._site, self._threads = tocsin, site, threads
        self._secret = ""

    async def set_up(self) -> None:
        """Every call here can be repeated, so it runs at each start."""
        self._secret = await self._tocsin.signing_secret()
        await self._tocsin.put_type(
            REPLY,
            name="Replies in threads that I follow",
            templates={"en": {"title": TITLE, "body": "{{ text }}"}},
            email=True,
            offer_mute=True,
            route=[{"channel": "push"}, {"channel": "email", "unless": "seen"}],
            group_window=timedelta(seconds=30),
            access_url=f"{self._site}/tocsin/access",
        )
        for community in COMMUNITIES.values():
            await self._tocsin.put_tenant(
                community.id,
                name=community.name,
                brand={
                    "color": community.color,
                    "from_": f"{community.name} <{community.address}>",
                },
            )
        for user, name in PEOPLE.items():
            await self._tocsin.put_user(user, name=name, email=f"{user}@example.org")
        for thread in self._threads.values():
            await self.start(thread)

    async def start(self, thread: Thread) -> None:
        """People know a thread by its title where they mute it."""
        await self._tocsin.put_topic(_topic(thread), " ".join(thread.title.split())[:255] or None)
        for post in thread.posts:
            await self.follow(thread, post.author)

    async def follow(self, thread: Thread, user: str) -> None:
        await self._tocsin.subscribe(_topic(thread), user)

    async def announce(self, thread: Thread, post: Post) -> None:
        """Tells each follower who has not muted it, and whoever is mentioned, once each.

        Who may still read the thread is for the access check to say.
        """
        await self.follow(thread, post.author)
        sent = await self._tocsin.notify(
            REPLY,
            to=post.mentions,
            topic=_topic(thread),
            tenant=thread.community.id,
            actor=post.author,
            group=thread.id,
            url=f"{self._site}/threads/{thread.id}#{post.id}",
            data={
                "who": PEOPLE[post.author],
                "title": thread.title,
                "text": post.text,
                "thread": thread.id,
                "post": post.id,
            },
            idempotency_key=f"forum-post-{post.id}",
        )
        post.notification_id = sent.id

    async def withdraw(self, post: Post) -> None:
        if post.notification_id:
            await self._tocsin.withdraw(post.notification_id)

    async def token_for(self, user: str, community: Community) -> str:
        """It opens what they have in this community, and nothing of the other."""
        return (await self._tocsin.create_token(user, tenant=community.id)).token

    def allowed(self, headers: Mapping[str, str], body: bytes) -> list[dict[str, Any]]:
        """The checks that pass. It raises `BadSignature` unless Tocsin is the one who asks."""
        asked = verify(self._secret, headers, body)
        return [
            check
            for check in asked["checks"]
            if self._may_see(
                check["user"], asked["notifications"][check["notification_id"]]["data"]
            )
        ]

    def _may_see(self, user: str, data: Mapping[str, Any]) -> bool:
        thread = self._threads.get(data.get("thread", ""))
        return bool(thread and thread.admits(user) and thread.post(data.get("post", "")))


def _topic(thread: Thread) -> str:
    return f"forum.thread.{thread.id}"
