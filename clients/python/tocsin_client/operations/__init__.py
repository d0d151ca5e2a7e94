"""Every method of both clients, by area."""

from tocsin_client.operations.brand import Branding
from tocsin_client.operations.email import Email
from tocsin_client.operations.events import Events
from tocsin_client.operations.inboxes import Inboxes
from tocsin_client.operations.laptops import Laptops
from tocsin_client.operations.tenants import Tenants
from tocsin_client.operations.topics import Topics
from tocsin_client.operations.types import Types
from tocsin_client.operations.users import Users


class Operations(Events, Users, Tenants, Topics, Types, Branding, Inboxes, Email, Laptops):
    pass
