"""A real `sisheng serve` process on a free loopback port."""

from tools.bench.server_process import Server

__all__ = ["Server"]
