"""Which channels an installation has begun to use."""

from models.db import Db


async def among(db: Db, names: list[str]) -> list[str]:
    """Those that a type's route names, or that somebody has subscribed to."""
    return await db.values(
        """
        SELECT name FROM unnest(%(names)s::text[]) AS name
        WHERE EXISTS (SELECT FROM channel_subscriptions WHERE channel = name) OR EXISTS (
            SELECT FROM types t JOIN type_versions v ON v.id = t.version_id
            WHERE v.spec::jsonb->'route' @> jsonb_build_array(jsonb_build_object('channel', name))
        )
        """,
        names=names,
    )
