"""Files for people: plots, tables, and a class's list and report."""
