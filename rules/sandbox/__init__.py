"""What keeps a user's template harmless. Jinja's sandbox stops code, but not time or memory."""
