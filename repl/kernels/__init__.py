"""What runs inside a kernel process. The messages are described in repl.process."""
