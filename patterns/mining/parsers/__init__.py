"""The parsers of step (c). Nothing here imports Django, and a model loads only when first used."""
