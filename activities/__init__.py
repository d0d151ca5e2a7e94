"""One step each: load, ask a rule, act, record."""
