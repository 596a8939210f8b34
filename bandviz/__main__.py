from bandviz.cli.main import main

raise SystemExit(main())
