"""The forum's own data, in memory. Nothing here knows about Tocsin."""

from dataclasses import dataclass, field
from uuid import uuid4

PEOPLE = {"ada": "Ada", "bo": "Bo", "cy": "Cy"}


def _new_id() -> str:
    return uuid4().hex[:12]


@dataclass
class Post:
    author: str
    text: str
    id: str = field(default_factory=_new_id)
    notification_id: str | None = None


@dataclass
class Thread:
    title: str
    posts: list[Post]
    #: Who may read it. None means everyone.
    members: set[str] | None = None
    id: str = field(default_factory=_new_id)

    @property
    def owner(self) -> str:
        return self.posts[0].author

    def admits(self, user: str) -> bool:
        return self.members is None or user in self.members

    def post(self, post_id: str) -> Post | None:
        return next((post for post in self.posts if post.id == post_id), None)


def sample_threads() -> dict[str, Thread]:
    threads = [
        Thread(
            "Which tomatoes did well this year?",
            [
                Post("ada", "Mine split after the August rain. What should I sow next spring?"),
                Post("cy", "Plum tomatoes held up in the bed by the wall."),
            ],
            id="tomatoes",
        ),
        Thread(
            "Lending a wheelbarrow",
            [Post("bo", "It is behind the shed on plot 4. Please bring it back empty.")],
            id="wheelbarrow",
        ),
        Thread(
            "Surprise party for Cy",
            [
                Post("ada", "Saturday at four, by the greenhouse. Who can bring a cake?"),
                Post("bo", "I can. Lemon or carrot?"),
            ],
            members={"ada", "bo"},
            id="party",
        ),
    ]
    return {thread.id: thread for thread in threads}
