"""Tables, the queries on them, and migrations."""
