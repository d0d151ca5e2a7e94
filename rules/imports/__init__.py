"""Reads a file of users or of hosts' owners, one row at a time."""
