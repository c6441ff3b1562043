"""Worker processes that all read the prepared corpus."""

import sys
from multiprocessing import get_context

# Any other start method gives each worker its own copy of gigabytes. Only Linux forks safely.
WORKERS = get_context("fork" if sys.platform == "linux" else "spawn")
