"""Builds the extensions from extension_src/."""
