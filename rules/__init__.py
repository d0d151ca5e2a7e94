"""Pure functions: no clock, database or settings."""
