"""`python -m whichloop`."""

import sys

from whichloop.frontends.command.main import main

if __name__ == "__main__":
    sys.exit(main())
