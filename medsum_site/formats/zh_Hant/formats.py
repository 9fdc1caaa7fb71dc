"""Django leaves thousands ungrouped in Traditional Chinese; Taiwan groups them."""

DECIMAL_SEPARATOR = "."
THOUSAND_SEPARATOR = ","
NUMBER_GROUPING = 3
