"""Policies made on the computer, for `inchbot upload`."""
