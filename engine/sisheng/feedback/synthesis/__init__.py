"""The synthetic voice: qTA makes the melody, a small network the sounds, and a vocoder the wave."""
