from duofold.cli.main import main

main()
