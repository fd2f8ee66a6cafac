"""The local page: a thin layer over the API, beside the command line."""
