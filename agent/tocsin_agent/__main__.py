from tocsin_agent.cli import main

raise SystemExit(main())
