"""The real terminal: canvases go out through curses, and bytes come in as keys and clicks."""
