"""HTTP to the bridge: verified connections, and starting or replacing the bridge."""
