"""Order and time only: timers, signals and loops. No I/O and no SQL."""
