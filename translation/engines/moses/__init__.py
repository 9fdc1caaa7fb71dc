"""The Moses decoder, kept as a child process."""
