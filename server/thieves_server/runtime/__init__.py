"""What any part may need from the process: settings, time, tasks, logging, limits and child processes."""
