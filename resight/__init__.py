"""The ways into Resight: the command line and the browser app."""
