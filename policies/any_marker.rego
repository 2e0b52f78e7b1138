package sayso.any

# METADATA
# description: This carries a marker that only stands for a secret in what you were shown, and would put it in the secret's place.
# custom:
#   level: forbidden
#   instead: Edit around the secret and leave it as it is, or refer to it by its variable's name.
finding contains "write-marker" if input.traits.marker
