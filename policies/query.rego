# Statements that change a database. One that is a file has a path, and its place is judged as a write as well.
package sayso.query

# METADATA
# description: This drops or empties a database, a table or a collection.
# custom:
#   level: 3
#   instead: Try it on a copy in a temporary folder.
finding contains "destroy-data" if {
	input.traits.destroy
	not throwaway
}

# METADATA
# description: This changes a database that others may share or rely on.
# custom:
#   level: 2
finding contains "change-data" if {
	not input.traits.destroy
	not connects
	not throwaway
	not adds_to_own_file
}

throwaway if input.path.place == "scratch"

throwaway if input.path.is.generated

adds_to_own_file if {
	input.path
	not input.traits.removes
}
