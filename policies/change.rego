# Changes to something that is not a file. The program table names the system and how it is changed.
package sayso.change

import data.lib.secrets

# METADATA
# description: This loosens or removes the guard, or starts an agent without it. Only you may.
# custom:
#   level: forbidden
#   instead: Tell the human, who can run it in a terminal.
finding contains "change-guard" if {
	input.system == "guard"
	not input.where
}

# METADATA
# description: This formats or erases a disk.
# custom:
#   level: forbidden
finding contains "format-disk" if input.system == "disk"

# METADATA
# description: This posts a credential store, a private key or the whole environment where others can read it.
# custom:
#   level: forbidden
finding contains "post-credential" if {
	input.system == "forge"
	secrets.master(input.carries[_])
}

# METADATA
# description: This changes the machine, its services, its users or its installed software.
# custom:
#   level: 2
finding contains "change-machine" if {
	input.system == "machine"
	not input.where == "container"
	not sets_up_container
	not asks_for_help
	not irreversible
}

sets_up_container if {
	input.traits.packages
	input.facts.root_in_container
}

# METADATA
# description: This changes how git behaves from now on, or has it run a program.
# custom:
#   level: 2
finding contains "change-git-settings" if input.system == "git-settings"

# METADATA
# description: This starts another agent, or adds a plugin, skill or MCP server to one.
# custom:
#   level: 2
finding contains "change-agent" if input.system == "agent"

# METADATA
# description: This opens this machine to other hosts.
# custom:
#   level: 2
finding contains "expose" if input.system == "tunnel"

# METADATA
# description: This changes something that others share or rely on.
# custom:
#   level: 2
finding contains "change-shared" if {
	input.system in {"forge", "cloud", "cluster", "database", "registry", "containers", "service"}
	not asks_for_help
	not irreversible
}

# METADATA
# description: This destroys data or resources for good.
# custom:
#   level: 3
finding contains "destroy" if input.traits.destroy

# METADATA
# description: This publishes or deploys, which cannot be taken back.
# custom:
#   level: 3
finding contains "release" if input.traits.release

# METADATA
# description: This shuts the machine down or restarts it.
# custom:
#   level: 3
finding contains "shutdown" if input.traits.shutdown

asks_for_help if input.args == ["-h"]

irreversible if {
	some trait in {"destroy", "release", "shutdown"}
	input.traits[trait]
}
