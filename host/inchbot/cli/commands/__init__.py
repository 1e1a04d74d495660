"""One module per command. They import heavy libraries late, so that `--help` is quick."""
