"""The robot as solids: the printed parts, the bought ones, and how they go together."""
