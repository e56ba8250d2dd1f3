"""The use cases that routes, commands and the worker call, with a package for each feature.

The modules at this level are shared: projects, permissions, names, pagination and logging.
`job_registry` lists the background jobs, and `demo` creates the demo project.
"""
