from gorbot.cli import main

main()
