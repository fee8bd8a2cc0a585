"""`python -m lofedu` is the `lofedu` command."""

from lofedu.fronts.commands import main

raise SystemExit(main())
