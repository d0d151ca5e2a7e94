"""Email: what it looks like, and the adapters that hand it to a provider."""
