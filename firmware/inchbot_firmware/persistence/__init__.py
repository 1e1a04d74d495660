"""What survives a power cut: the settings, the policies and the record of the last run."""
