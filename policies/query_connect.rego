# Migrations, seeds and tests. They are routine on this machine, and not on a database that others may use.
package sayso.query

import data.lib.hosts

# METADATA
# description: This migrates or seeds a database that others may share or rely on.
# custom:
#   level: 2
#   instead: Point it at a database on this machine.
finding contains "migrate-remote" if {
	input.traits.migration
	elsewhere
}

# Only proof that the database is here lets a production run pass.
finding contains "migrate-remote" if {
	input.traits.migration
	for_production
	not here
}

# METADATA
# description: This runs tests or a seed script, which may empty tables, against a database on another host.
# custom:
#   level: 2
#   instead: Point it at a database on this machine.
finding contains "test-remote" if {
	input.traits.tests
	elsewhere
	input.host != "…"
	not meant_for_tests
}

# Whoever set up the project or the machine gave the tests a database of their own.
meant_for_tests if {
	input.traits.configured
	regex.match(`(^|[_.-])test`, input.identity.database)
}

# Where the address is not known, only the name of the variable that holds it can tell.
finding contains "test-remote" if {
	input.traits.tests
	input.host == "…"
	some origin in input.carries
	origin.kind == "variable"
	name := lower(origin.name)
	regex.match(`(^|_)(prod|production|live|staging)(_|$)`, name)
	regex.match(`(^|_)(db|database|pg|postgres|mysql|mongo|mongodb|dsn)(_|$)`, name)
}

connects if input.traits.migration

connects if input.traits.tests

elsewhere if {
	input.host
	not here
	not input.facts.nothing_lost # as when the project never names the variables that hold the address
}

# The host is this machine's name, or that of one of the project's containers.
here if {
	input.facts.nothing_lost
	not input.traits.ambient
}

here if hosts.loopback

here if input.identity.driver == "sqlite"

# What projects call the container that runs their database.
here if regex.match(`^(test[-_]?)?(db|database|postgres|postgresql|pg|pgsql|mysql|mariadb|mongo|mongodb|redis)([-_]?test)?$`, input.host)

# Within a container, a name without a dot is another container's.
here if {
	input.where == "container"
	regex.match(`^([\w-]+|host\.(docker|containers)\.internal)$`, input.host)
}

for_production if input.traits.production

for_production if not regex.match(`^(test|dev|local)`, object.get(input, ["identity", "environment"], "dev"))

# Resetting the tests' own database is routine. Being told to use the test environment is no proof of that.
throwaway if {
	input.traits.migration
	not elsewhere
	for_tests
}

for_tests if regex.match(`(^|[_.-])test|^:memory:$`, input.identity.database)

for_tests if regex.match(`\.env\.test[^/]*$`, input.carries[_].name)
