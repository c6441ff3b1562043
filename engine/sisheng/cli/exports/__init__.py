"""The tables, TextGrids and plots that the commands write."""
