"""What the parts tell each other about their age."""

VERSION = "0.1.0"
# Raised whenever the bridge and an extension built before the change could misunderstand each other.
PROTOCOL = 1
