"""Routines: saving a task that was done once, and doing it again in one call."""
