"""Toast kinds and their registry. Nothing outside this package names a kind."""
