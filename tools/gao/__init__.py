"""The tone recognition comparison of Gao et al. (Interspeech 2020), on our manifests."""
