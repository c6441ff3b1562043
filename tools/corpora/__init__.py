"""Importing public corpora into manifests."""
