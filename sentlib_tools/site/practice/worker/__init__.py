"""The modules that run in the browser. The page calls the functions in `api`."""
