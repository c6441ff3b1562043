"""`python -m sisheng` is the `sisheng` command."""

from sisheng.cli import main

if __name__ == "__main__":
    main()
