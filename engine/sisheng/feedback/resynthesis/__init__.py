"""How `correction` changes a recording's pitch and speed."""
