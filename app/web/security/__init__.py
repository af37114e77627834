"""Who may do what, and the headers that keep browsers to it."""
