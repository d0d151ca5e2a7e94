"""Kills every part of Tocsin under load, and checks what arrived. See docs/chaos.md."""
