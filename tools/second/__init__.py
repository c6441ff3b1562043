"""Training the second hearing."""
