"""The audio clock: the rate that the engine works at, and its three time steps."""

RATE_HZ = 16000

FRAME_SAMPLES = 160
FRAME_S = FRAME_SAMPLES / RATE_HZ
"""Pitch frames. Frame i is centred at `i * FRAME_S`."""

SLOT_S = 2 * FRAME_S
"""Syllable boundaries. Slot j covers `j * SLOT_S` up to `(j + 1) * SLOT_S`."""

STEP_FRAMES = 4
STEP_SAMPLES = STEP_FRAMES * FRAME_SAMPLES
STEP_S = STEP_FRAMES * FRAME_S
"""Encoder steps. Step s has heard the audio up to `(s + 1) * STEP_S`."""
