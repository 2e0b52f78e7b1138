package sayso.push

# METADATA
# description: This pushes straight to the default branch.
# custom:
#   level: forbidden
#   instead: Push a branch and open a pull request.
finding contains "push-default-branch" if input.facts.default_branch
