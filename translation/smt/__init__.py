"""The phrase model: masking, word order, training, decoding and tuning."""
