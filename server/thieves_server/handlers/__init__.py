"""From each request to the service that does the work. Each group gets only the services that it uses."""
