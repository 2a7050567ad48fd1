from yomifuda.cli import main

main()
