"""A linked page in the brand, with a policy that lets in its colours and its logo and no more."""

from base64 import b64encode
from hashlib import sha256
from typing import Any

from fastapi import Request
from fastapi.responses import HTMLResponse

from api.pages import origin_of, policy_allowing, render_page
from channels.wording import wording_language
from models.content import brands
from models.db import Db
from rules.brand import Brand, BrandFields
from rules.colors import ink_on, readable
from rules.tenants import Tenant

# Of the backgrounds in base.css, the darkest light one and the lightest dark one.
_LIGHT, _DARK = "#f5f6f8", "#1c1f27"


async def read_brand(request: Request, db: Db, tenant: Tenant | None = None) -> None:
    """The installation's is kept past the request, for the page that explains an outage."""
    state, general = request.app.state, await brands.given(db)
    state.brand = Brand.of(general, state.services.settings)
    if tenant:
        request.state.brand = Brand.of(tenant.brand_over(general), state.services.settings)
    await state.services.channels.notice_use(db)


def linked_page(
    request: Request, name: str, speaks: str, *, status: int = 200, **values: Any
) -> HTMLResponse:
    """`speaks` is the reader's language, which need not be one that Tocsin ships."""
    state = request.app.state
    known = getattr(request.state, "brand", None) or getattr(state, "brand", None)
    brand = known or Brand.of(BrandFields.model_construct(), state.services.settings)
    colors = _colors(brand.color)
    digest = b64encode(sha256(colors.encode()).digest()).decode()
    return render_page(
        request,
        f"linked/{name}.html",
        status=status,
        policy=policy_allowing(images=[brand.logo_url], styles=[f"'sha256-{digest}'"]),
        language=wording_language(speaks),
        speaks=speaks,
        brand=brand.name,
        logo=origin_of(brand.logo_url) and brand.logo_url,
        colors=colors,
        footer=brand.footer_in(speaks).strip(),
        **values,
    )


def _colors(color: str) -> str:
    return (
        f":root{{--brand:{color};--on-brand:{ink_on(color)};--accent:{readable(color, _LIGHT)}}}"
        f"@media (prefers-color-scheme:dark){{:root{{--accent:{readable(color, _DARK)}}}}}"
    )
