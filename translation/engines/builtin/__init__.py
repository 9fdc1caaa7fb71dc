"""The phrase engine that needs nothing installed."""
