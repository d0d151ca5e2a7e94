"""The HTTP API and the pages: thin routes, auth and static files."""
