"""Trains the network of `language.syntax`, and the word-order model that stands on it."""
