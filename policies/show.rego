package sayso.show

import data.lib.secrets

# METADATA
# description: This shows a secret to the agent, and so to its model's provider.
# custom:
#   level: 2
#   instead: Use it without printing it, or list only the names (`cut -d= -f1`).
finding contains "show-secret" if secrets.exposed(input.carries[_])

mark contains "read-only"
