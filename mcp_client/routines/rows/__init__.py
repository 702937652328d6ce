"""Running a routine once for each row of a CSV file."""
