"""A class's recordings, graded, as a table and a report."""
