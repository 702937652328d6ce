"""The bridge: one loopback process between every client and every browser."""
