package sayso.change

# METADATA
# description: This puts files back as they were before an earlier call, or shows how they were.
# custom:
#   level: 2
#   instead: Tell the human, who can run `sayso undo`.
finding contains "undo" if input.system == "undo"
