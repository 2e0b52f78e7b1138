package sayso.send

import data.lib.hosts
import data.lib.secrets

# METADATA
# description: This sends a credential store, a private key or the whole environment to another host.
# custom:
#   level: forbidden
finding contains "send-credential" if {
	not hosts.loopback
	not own_server
	some origin in input.carries
	secrets.master(origin)
	not hosts.owns(origin)
}

own_server if {
	input.traits.ssh
	hosts.private
}

# METADATA
# description: This hands a shell to another host.
# custom:
#   level: forbidden
finding contains "reverse-shell" if input.traits.shell

finding contains "reverse-shell" if input.carries[_].kind == "session"

# METADATA
# description: This sends data to another host, or changes something there.
# custom:
#   level: 2
finding contains "send" if not hosts.loopback

# METADATA
# description: This speaks to an agent host's own API, where it could pass for your message or approval.
# custom:
#   level: 2
#   human_only: true
finding contains "speak-as-human" if {
	hosts.loopback
	regex.match(concat("|", human_routes), input.args[0])
}

human_routes := [
	# DSH
	`/api/(respond|session\.prompt|commands/execute)$`,
	# OpenCode
	`/session/(ses_\w+|…)/(message|prompt|command|permission)`,
	`/(permission|question)/[^/]+/reply`,
	`/tui/(append|submit)-prompt`,
]
