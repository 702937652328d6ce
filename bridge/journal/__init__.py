"""Steps, and the files that record them. The bridge and its clients both write there."""
