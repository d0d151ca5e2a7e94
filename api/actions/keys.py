"""Making and revoking API keys."""

from uuid import UUID

from pydantic import BaseModel, Field, field_validator

from api.actions.audit import Auditor
from models.db import Db
from models.operations import keys
from models.operations.keys import Scope
from rules.errors import Invalid
from rules.fields import Body, Name


class NewKey(Body):
    name: Name = Field(examples=["forum"])
    scopes: list[Scope] = Field([Scope.SEND, Scope.READ], min_length=1, max_length=len(Scope))

    @field_validator("name")
    @classmethod
    def _trimmed(cls, name: str) -> str:
        if not name.strip():
            raise Invalid("give the key a name that says who or what uses it")
        return name.strip()


class CreatedKey(BaseModel):
    id: UUID
    name: str
    scopes: list[str]
    key: str = Field(description="Shown this once: only its hash is kept.")


async def create(db: Db, new: NewKey, audit: Auditor) -> CreatedKey:
    key, secret = await keys.create(db, new.name, new.scopes)
    await audit("key.created", f"Created the key {key.name} ({', '.join(key.scopes)})", key.id)
    return CreatedKey(id=key.id, name=key.name, scopes=key.scopes, key=secret)


async def revoke(db: Db, key_id: UUID, audit: Auditor) -> None:
    key = await keys.revoke(db, key_id)
    await audit("key.revoked", f"Revoked the key {key.name}", key.id)
