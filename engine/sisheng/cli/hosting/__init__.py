"""What `sisheng serve` puts around the app: sockets, TLS, workers, and sharing with phones."""
