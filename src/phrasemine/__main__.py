import sys

from phrasemine.cli.main import main

sys.exit(main())
