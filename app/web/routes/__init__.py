"""One module per page, with its `page_router` and `api_router`.

A router is served only if `app.web.application.ROUTERS` lists it. The parameter names of a route
are part of the HTTP interface, and its docstring is its OpenAPI description.
"""
