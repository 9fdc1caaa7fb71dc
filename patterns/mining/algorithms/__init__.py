"""Steps (b) to (e) and the orders, over arrays of token numbers. Nothing here imports Django."""
