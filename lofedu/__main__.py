"""`python -m lofedu` is the `lofedu` command."""

from lofedu.cli import main

raise SystemExit(main())
