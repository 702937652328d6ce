"""The one implementation of `cua`. Python uses these classes directly; JavaScript reaches them through repl.remote."""
