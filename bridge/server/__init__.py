"""The bridge process: routes, authentication, sessions, connected profiles and per-tab queues."""
