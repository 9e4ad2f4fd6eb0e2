"""The one reader for the files that users write, and the layout of each kind."""
