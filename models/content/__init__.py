"""The brand and layouts, and what an event carries beyond its own row."""
