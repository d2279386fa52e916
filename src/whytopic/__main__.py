from whytopic.cli import main

main()
