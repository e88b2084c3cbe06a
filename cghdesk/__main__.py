import sys

from cghdesk.cli import main

sys.exit(main())
