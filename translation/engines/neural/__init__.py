"""A sequence-to-sequence translation model."""
