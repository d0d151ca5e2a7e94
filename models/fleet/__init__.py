"""The hosts of a Fleet server, and the scripts that go through it."""
