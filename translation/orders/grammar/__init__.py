"""A grammar of orders that pairs English with Chinese. Its rules are in language/data/orders."""
