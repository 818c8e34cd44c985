"""`python -m whichloop`."""

import sys

from whichloop.frontends import command

if __name__ == "__main__":
    sys.exit(command.main.main())
