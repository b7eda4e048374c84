"""The browser client: the files in `static`, which a node serves as they are. See docs/develop/page.md."""
