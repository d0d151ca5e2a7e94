"""The pages that emails link to. A signed token opens each, and none needs JavaScript."""
