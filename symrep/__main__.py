from symrep.cli import main

raise SystemExit(main())
