"""The forum's own data, in memory. Nothing here knows about Tocsin."""

import re
from dataclasses import dataclass, field
from uuid import uuid4

PEOPLE = {"ada": "Ada", "bo": "Bo", "cy": "Cy"}


@dataclass(frozen=True)
class Community:
    id: str
    name: str
    color: str
    address: str


ALLOTMENT = Community("allotment", "The Allotment", "#2c6a3d", "plot@allotment.example")
WHEELERS = Community("wheelers", "Sunday Wheelers", "#1f5fa8", "ride@wheelers.example")
#: Everyone is a member of both.
COMMUNITIES = {community.id: community for community in (ALLOTMENT, WHEELERS)}


def _new_id() -> str:
    return uuid4().hex[:12]


@dataclass
class Post:
    author: str
    text: str
    id: str = field(default_factory=_new_id)
    notification_id: str | None = None

    @property
    def mentions(self) -> list[str]:
        return sorted(PEOPLE.keys() & re.findall(r"(?<!\w)@(\w+)", self.text.lower()))


@dataclass
class Thread:
    title: str
    posts: list[Post]
    #: Who may read it. None means everyone.
    members: set[str] | None = None
    community: Community = ALLOTMENT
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
        Thread(
            "Where shall we ride on Sunday?",
            [
                Post("bo", "The coast road is open again. It is 60 km, with a café halfway."),
                Post("ada", "Count me in, if it stays dry."),
            ],
            community=WHEELERS,
            id="sunday",
        ),
    ]
    return {thread.id: thread for thread in threads}
