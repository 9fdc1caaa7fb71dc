from medsum_site.cli import main

main()
