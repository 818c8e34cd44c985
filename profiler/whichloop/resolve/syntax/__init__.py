"""What the user's source says of an expression: whether a loop changes it, and how it is used."""
