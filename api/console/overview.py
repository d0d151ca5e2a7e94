"""The first page: is everything going out?"""

from datetime import timedelta
from typing import Literal

from fastapi import APIRouter, Request, Response

from api.actions.deliveries import list_providers
from api.console.chart import Chart
from api.console.hosts import Presence
from api.console.listing import headings
from api.console.rendering import go_to, show
from api.console.session import Operator
from api.console.times import viewer_zone
from api.console.words import LATE_AFTER
from api.deps import App, Now
from models.events import listing
from models.operations import first_run, overview
from models.operations.keys import Scope

router = APIRouter()

# By name: what it is called, the length of a bar, and the number of bars.
PERIODS = {
    "day": ("24 hours", timedelta(hours=1), 24),
    "week": ("7 days", timedelta(hours=6), 28),
    "month": ("30 days", timedelta(days=1), 30),
}
# The 08:00 burst takes a while to go out.
OVERDUE_AFTER = timedelta(minutes=5)
RECENT_EVENTS = 6


@router.get("")
@router.get("/")
async def show_overview(
    request: Request,
    key: Operator,
    app: App,
    now: Now,
    period: Literal["day", "week", "month"] = "day",
) -> Response:
    if not key.allows(Scope.READ):
        return go_to(request, "/compose")
    _, step, slots = PERIODS[period]
    zone = viewer_zone(request)
    async with app.database.connect() as db:
        counts = await overview.deliveries_over_time(db, step, slots, now.astimezone(zone))
        providers = await list_providers(app, db)
        overdue = await overview.overdue_digests(db, now - OVERDUE_AFTER)
        late_events = await overview.late_events(db, now - LATE_AFTER)
        late_deliveries = await overview.late_deliveries(db, now - OVERDUE_AFTER)
        progress = await first_run.progress(db)
        is_new = key.allows(Scope.ADMIN) and progress.posted < 2
        trials = await first_run.trials(db) if is_new else []
        hosts = await overview.hosts_online(db)
        presence = await Presence.read(db, now)
        recent = await listing.page(db, listing.Filter(), None, RECENT_EVENTS, now)
    return show(
        request,
        "overview",
        now=now,
        period=period,
        periods=PERIODS,
        chart=Chart.of(counts, step, zone),
        providers=providers.items,
        overdue=overdue,
        hosts=hosts,
        fleet=presence.fleet,
        presence=presence,
        late_events=late_events,
        late_deliveries=late_deliveries,
        progress=progress if is_new else None,
        trials=trials,
        events=await headings(app, recent),
    )
