"""A browser profile as `list` and `status` show it."""

from bridge.protocol.socket_messages import Profile


def profile_row(profile: Profile) -> dict[str, object]:
    return {name: profile[name] for name in ("id", "name", "family", "version", "capabilities", "paused")}
