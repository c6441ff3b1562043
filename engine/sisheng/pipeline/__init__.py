"""From samples to verdicts. `driver.py` shows the way through the stages."""
