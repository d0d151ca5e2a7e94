"""A small forum that uses Tocsin."""
