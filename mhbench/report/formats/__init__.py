"""Tables as the bytes of files. In each format a user's names stay text."""
