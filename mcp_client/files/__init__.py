"""The user's files. The client reads and writes them; the bridge opens no path for a caller."""
