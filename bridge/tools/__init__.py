"""The tools, one module a family. Nothing here imports the web server, so that a client can list them cheaply."""
