class StackError(Exception):
    """A part of the local stack cannot run. The message says why, and how to mend it."""
