"""Reads a file of users, one row at a time."""
