"""Reading medicine orders from lines, sentences and table rows."""
