"""Scripts: the `cua` objects, and the kernel processes that run JavaScript and Python against them."""
