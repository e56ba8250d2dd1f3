"""The HTTP interface: HTML pages and the JSON API."""
