#!/usr/bin/env python
from medsum_site.cli import main

if __name__ == "__main__":
    main()
