from sponda.cli import main

main()
