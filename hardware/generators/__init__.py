"""Text that follows from the design: tables in the builder's pages, and firmware constants."""
