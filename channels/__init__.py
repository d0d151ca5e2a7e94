"""The outside world: email, the wrapper script, webhooks and the access check."""
