"""The benchmark: this product beside other browser-control MCP servers. docs/benchmark.md has the method."""
