"""Each task of tests/apps/tasks as a routine's case.

A case takes the server, the number of the run and a folder for files. It makes the run's data, and yields the routine's
arguments with a function that has an agent do the task. After the yield it checks what the application kept.
"""
