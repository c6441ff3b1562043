"""Training and export of the pitch network, the encoder and the tone BLSTM."""
