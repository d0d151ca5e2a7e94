"""The brand, and the layouts that emails are set in."""

from fastapi import APIRouter, Response
from pydantic import Field

from api.actions import brand as actions
from api.actions.brand import BrandOut, LayoutOut
from api.audit import Audit
from api.auth import ADMIN, READ
from api.deps import App, PathKey, Read, Write
from api.etags import CONDITIONAL, TAGGED, Condition, tagged
from api.paging import Page
from api.problems import refusals
from models.content import brands, layouts
from rules.brand import BrandFields, LayoutFields
from rules.errors import Invalid
from rules.fields import Key

router = APIRouter(tags=["Brand"])


class LayoutIn(LayoutFields):
    """One of `html` and `mjml`. It must show `{{ content }}` and `{{ footer }}`."""

    key: Key | None = Field(None, description="If given, the key that it is saved under.")


@router.get("/v1/brand", dependencies=[READ], responses=TAGGED)
async def get_brand(app: App, db: Read, response: Response) -> BrandOut:
    """The name, logo, colour, footer and sender that emails and their linked pages have."""
    return tagged(response, await actions.get_brand(app, db))


@router.put("/v1/brand", dependencies=[ADMIN], responses=CONDITIONAL)
async def put_brand(
    fields: BrandFields, condition: Condition, app: App, db: Write, audit: Audit
) -> BrandOut:
    """Applies to every message that is written from now on."""
    await brands.hold(db)
    before = await actions.get_brand(app, db)
    return condition.answer(before, await actions.save_brand(app, db, fields, audit))


@router.get("/v1/layouts", dependencies=[READ])
async def list_layouts(db: Read) -> Page[LayoutOut]:
    """Every layout but the built-in one, which serves while none has the key `default`."""
    return Page(items=[LayoutOut.of(*named) for named in (await layouts.list_all(db)).items()])


@router.put("/v1/layouts/{key}", dependencies=[ADMIN], responses=CONDITIONAL)
async def put_layout(
    key: PathKey, given: LayoutIn, condition: Condition, app: App, db: Write, audit: Audit
) -> LayoutOut:
    """Creates or replaces a layout. An event keeps the one that it was posted under."""
    if given.key not in (None, key):
        raise Invalid(f"it is {given.key!r}, but the layout is being saved as {key!r}", "key")
    before = await layouts.hold(db, key)
    after = await actions.save_layout(app, db, key, given, audit)
    return condition.answer(LayoutOut.of(key, before) if before else None, after)


@router.get("/v1/layouts/{key}", dependencies=[READ], responses=TAGGED)
async def get_layout(key: PathKey, db: Read, response: Response) -> LayoutOut:
    """The layout as it was saved."""
    return tagged(response, LayoutOut.of(key, await layouts.get(db, key)))


@router.delete(
    "/v1/layouts/{key}",
    status_code=204,
    dependencies=[ADMIN],
    responses=refusals({409: "A type or a tenant names it."}),
)
async def delete_layout(key: PathKey, db: Write, audit: Audit) -> None:
    """Deleting `default` brings the built-in layout back."""
    await actions.delete_layout(db, key, audit)
