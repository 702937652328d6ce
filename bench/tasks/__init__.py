"""Whole tasks in the real applications of tests/apps, counted in calls and characters."""
