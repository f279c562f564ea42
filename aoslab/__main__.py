import sys

from aoslab.cli import main

if not sys.flags.safe_path:
    del sys.path[0]  # the working directory, which `main` searches last
sys.exit(main())
