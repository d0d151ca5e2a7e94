"""Tocsin's command line and local stack, and the names that plugins may import."""
