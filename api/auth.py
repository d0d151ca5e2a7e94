"""Who is calling. Every route names one of these guards, or a test fails."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Query, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from activities.services import Services
from api.deps import App, Now, PathName
from api.unknown_input import refuse_unknown_input
from models.operations import keys
from models.operations.keys import Key, Scope
from models.people import users
from models.tables.people import User
from models.tenants import tenants
from rules.errors import Forbidden, Unauthorized
from rules.fields import Key as TenantKey
from rules.origins import Origin, Place
from rules.tenants import Tenant
from rules.tokens import USER_TOKEN_PREFIX

# With a user token, this stands for the token's own user.
SELF = "me"

_bearer = HTTPBearer(auto_error=False, description="An API key, or where allowed a user token.")
Bearer = Annotated[HTTPAuthorizationCredentials | None, Depends(_bearer)]


async def _key_with(
    scopes: tuple[Scope, ...], request: Request, services: Services, bearer: Bearer
) -> Key:
    if bearer is None:
        raise Unauthorized("send an API key, as Authorization: Bearer KEY")
    async with services.database.connect() as db:
        key = await keys.find(db, bearer.credentials)
    if key is None:
        raise Unauthorized("this is not a valid API key, or it was revoked")
    for scope in scopes:
        if not key.allows(scope):
            raise Forbidden(f"this key lacks the {scope} scope")
    request.state.key, request.state.may_read = key, key.allows(Scope.READ)
    await refuse_unknown_input(request)
    return key


@dataclass(frozen=True)
class KeyGuard:
    """An API key with all of these scopes."""

    scopes: tuple[Scope, ...]

    async def __call__(self, request: Request, services: App, bearer: Bearer) -> Key:
        return await _key_with(self.scopes, request, services, bearer)


@dataclass(frozen=True)
class UserGuard:
    """The user in the path, for their own token or for an API key with this scope.

    It also settles the tenant, which every such route must keep to: see `Within`.
    """

    scope: Scope

    async def __call__(
        self,
        request: Request,
        user_id: PathName,
        services: App,
        bearer: Bearer,
        now: Now,
        tenant: Annotated[
            TenantKey | None,
            Query(description="Only within this tenant. A tenant's token always keeps to its own."),
        ] = None,
    ) -> User:
        if bearer is None or not bearer.credentials.startswith(USER_TOKEN_PREFIX):
            await _key_with((self.scope,), request, services, bearer)
            async with services.database.connect() as db:
                request.state.tenant = await tenants.named(db, tenant)
                return await users.get(db, user_id)
        handle, request.state.expires_at = services.tokens.read_user_token(bearer.credentials, now)
        async with services.database.connect() as db:
            own_handle, bound = await tenants.of_token(db, handle)
            user = await users.by_handle(db, own_handle)
            if user_id not in (user.id, SELF):
                raise Forbidden("a user token opens only its own user's inbox and preferences")
            if bound and tenant not in (None, bound.id):
                raise Forbidden("this token opens only its own tenant", "tenant")
            request.state.tenant = bound or await tenants.named(db, tenant)
        request.state.may_read = True
        await refuse_unknown_input(request)
        return user


async def _tenant(request: Request) -> Tenant | None:
    """A guard whose parameters are bad never runs. Nor does its route, but these still do."""
    tenant: Tenant | None = getattr(request.state, "tenant", None)
    return tenant


async def _tenant_id(request: Request) -> str | None:
    return tenant.id if (tenant := await _tenant(request)) else None


async def _may_read(request: Request) -> bool:
    return getattr(request.state, "may_read", False)


async def _origin(request: Request, now: Now) -> Origin:
    if key := getattr(request.state, "key", None):
        return Origin(place=Place.API_KEY, at=now, key_name=key.name)
    return Origin(place=Place.USER_TOKEN, at=now)


SEND = Depends(KeyGuard((Scope.SEND,)))
READ = Depends(KeyGuard((Scope.READ,)))
# A user token both reads and writes, so a key with one of the two could do more through it.
SEND_AND_READ = Depends(KeyGuard((Scope.SEND, Scope.READ)))
ADMIN = Depends(KeyGuard((Scope.ADMIN,)))

ReadUser = Annotated[User, Depends(UserGuard(Scope.READ))]
WriteUser = Annotated[User, Depends(UserGuard(Scope.SEND))]
# Whether the answer may hold what is stored. In a signature, it comes after the guard.
MayRead = Annotated[bool, Depends(_may_read)]
# Who changes a preference. It comes after the guard too.
Chooser = Annotated[Origin, Depends(_origin)]
# The token's tenant, or else the one in the query. These come after the guard too.
InTenant = Annotated[Tenant | None, Depends(_tenant)]
Within = Annotated[str | None, Depends(_tenant_id)]
