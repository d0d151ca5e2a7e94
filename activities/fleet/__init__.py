"""Work with a Fleet server: reading its hosts, and running toast scripts through it."""
