"""Tenants, their policies, and their removal."""
