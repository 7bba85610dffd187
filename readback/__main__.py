from readback.cli import main

main()
