"""Toasts: from the request for one to its display and its answer."""
