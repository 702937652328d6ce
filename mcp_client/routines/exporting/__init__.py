"""`routine export`: from a routine to a `cua` script or a Playwright test."""
