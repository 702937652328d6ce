"""How results are worded, cut to size and pictured."""
