"""Everything stored, as one zip that either database can open.

`manifest.json` names the migrations that the data stood at. Each table is a JSON Lines member.
"""
