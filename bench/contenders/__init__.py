"""The MCP servers that are measured, each behind one interface."""
