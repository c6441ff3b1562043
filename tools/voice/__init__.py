"""Training and judging the synthetic voice."""
