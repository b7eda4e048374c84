# Adds a domain with a real certificate, which browsers need. Its ports 80 and 443 must lead here:
#
#     THIEVES_DOMAIN=club.example docker compose -f docker-compose.yml -f deploy/domain.yml up
#
# Port 4040 goes on with the server's own key, so earlier invites still work.

x-node: &node
  environment:
    THIEVES_PUBLIC_URL: https://${THIEVES_DOMAIN:?set it to your domain, such as club.example}
    THIEVES_PINNED: "false"

services:
  node1: *node
  node2: *node
  proxy:
    environment:
      SITE: domain
      DOMAIN: ${THIEVES_DOMAIN}
    ports: ["80:8080", "443:8443"]
