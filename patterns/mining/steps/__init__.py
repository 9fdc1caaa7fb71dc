"""The paper's steps (a) to (e). Each turns one chunk's input into an `Outcome`."""
