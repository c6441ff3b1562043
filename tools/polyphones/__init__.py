"""The model that weighs the readings of polyphones."""
