"""`--json`: commands from standard input, and one object a line to standard output."""
