"""Notices in people's browsers, by Web Push. It needs no account and no setting."""
