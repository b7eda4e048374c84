# Two nodes and a Redis behind a proxy. This prints the invite:
#
#     THIEVES_PUBLIC_URL=club.example:4040 docker compose up
#
# deploy/domain.yml adds a domain, which browsers need. See docs/host/server.md.
name: thieves

x-node: &node
  build: .
  command: [run]
  depends_on:
    redis: {condition: service_healthy}
  # It holds the backups, and the note by which a node knows that Redis has been emptied.
  volumes: ["data:/data"]
  environment:
    THIEVES_REDIS: &redis redis://redis:6379/0
    THIEVES_HOST: 0.0.0.0
    THIEVES_PORT: "4040"
    # The proxy ends TLS with the server's own key, so invites carry that key's fingerprint.
    THIEVES_PLAIN: "true"
    THIEVES_PINNED: "true"
    THIEVES_PUBLIC_URL: ${THIEVES_PUBLIC_URL:-127.0.0.1:4040}
    # Any address is safe only because no node publishes a port, and the proxy overwrites the header.
    THIEVES_TRUSTED_PROXY: 0.0.0.0/0,::/0
    THIEVES_PRIVATE: ${THIEVES_PRIVATE:-false}
    THIEVES_OPEN: ${THIEVES_OPEN:-false}
    THIEVES_GUESTS: ${THIEVES_GUESTS:-false}
    THIEVES_METRICS_TOKEN: ${THIEVES_METRICS_TOKEN:-}
    THIEVES_KEEP_REPLAYS: ${THIEVES_KEEP_REPLAYS:-0}
  healthcheck:
    test:
      - CMD
      - python
      - -c
      - >-
        import http.client, os, sys;
        node = http.client.HTTPConnection("127.0.0.1", int(os.environ["THIEVES_PORT"]));
        node.request("GET", "/healthz");
        sys.exit(node.getresponse().status != 200)
    interval: 5s
    timeout: 4s
    start_period: 20s
  ulimits: &files
    nofile: 65536
  init: true
  restart: unless-stopped

services:
  redis:
    image: redis:7-alpine
    command: [redis-server, --appendonly, "yes", --appendfsync, always, --maxmemory-policy, noeviction]
    volumes: ["redis:/data"]
    healthcheck:
      # While it loads its data, Redis answers with an error and redis-cli still succeeds.
      test: [CMD-SHELL, "redis-cli ping | grep -q PONG"]
      interval: 2s
      start_period: 60s
    restart: unless-stopped

  key:
    build: .
    command: [key, /keys/server.pem]
    # The first node makes the key.
    depends_on:
      node1: {condition: service_healthy}
    environment:
      THIEVES_REDIS: *redis
    volumes: ["keys:/keys"]

  node1: *node
  node2: *node

  proxy:
    image: caddy:2.11-alpine
    # The key file is its owner's alone.
    user: "10040"
    environment:
      BIND: 0.0.0.0
      PORT: "4040"
      HTTP_PORT: "8080"
      HTTPS_PORT: "8443"
      HEALTH_PORT: "8404"
      KEY: /keys/server.pem
      NODE1: node1:4040
      NODE2: node2:4040
      # A domain's certificate is kept beside the key, since an authority issues only a few in a week.
      XDG_DATA_HOME: /keys
      XDG_CONFIG_HOME: /keys
    ports: ["4040:4040"]
    volumes:
      - ./deploy/Caddyfile:/etc/caddy/Caddyfile:ro
      - keys:/keys
    depends_on:
      key: {condition: service_completed_successfully}
      node1: {condition: service_started}
      node2: {condition: service_started}
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8404/healthz"]
      interval: 5s
    ulimits: *files
    restart: unless-stopped

volumes:
  redis:
  data:
  keys:
