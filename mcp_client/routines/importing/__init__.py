"""`routine import`: from a recording of Chrome DevTools to a routine."""
