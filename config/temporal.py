"""The Temporal client, from Temporal's own environment variables."""

from temporalio.client import Client
from temporalio.envconfig import ClientConfig

from config.settings import Settings


async def connect_temporal(
    settings: Settings, address: str | None = None, *, lazy: bool = True
) -> Client:
    """A lazy client connects on first use, and runs no worker. `address` is a local stack's."""
    if address:
        return await Client.connect(address, lazy=lazy)
    # In development a user's temporal.toml could point the local stack at a real cluster.
    options = ClientConfig.load_client_connect_config(disable_file=settings.env == "development")
    options.setdefault("target_host", "localhost:7233")
    return await Client.connect(**options, lazy=lazy)
