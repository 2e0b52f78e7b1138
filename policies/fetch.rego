# A request that only reads can still carry a secret out, in its address or its headers.
package sayso.fetch

import data.lib.hosts
import data.lib.secrets

# METADATA
# description: This puts a credential store, a private key or the whole environment into a request to another host.
# custom:
#   level: forbidden
finding contains "leak-credential" if {
	input.carries # for the index
	some origin in strangers
	secrets.master(origin)
}

# METADATA
# description: This sends a secret to a host that it does not seem to belong to.
# custom:
#   level: 2
finding contains "leak-secret" if {
	input.carries # for the index
	some origin in strangers
	secrets.exposed(origin)
	not serviceless(origin)
}

# METADATA
# description: This asks a cloud machine's metadata service, which hands out credentials.
# custom:
#   level: 2
finding contains "fetch-metadata" if input.host in {"169.254.169.254", "169.254.170.2", "metadata.google.internal", "fd00:ec2::254"}

mark contains "read-only" if not uses_secret

uses_secret if secrets.secret(input.carries[_])

strangers contains origin if {
	not hosts.loopback
	some origin in input.carries
	not hosts.owns(origin)
}

# A name such as API_TOKEN says nothing of whose it is, so it is taken to be this host's.
serviceless(origin) if {
	origin.kind == "variable"
	regex.replace(lower(origin.name), concat("|", generic_words), "") == ""
}

serviceless(origin) if {
	origin.kind == "variable"
	input.host == "…"
}

generic_words := ["my", "api", "access", "auth", "bearer", "admin", "user", "test", "id", "jwt", "token", "key", "password", "pass", "_"]
