# A file on its way into a commit.
package sayso.commit

# METADATA
# description: This stages or commits a secret, which would stay in the repository's history.
# custom:
#   level: 2
#   instead: Take the value from the environment, or add the file to `.gitignore`.
finding contains "commit-secret" if input.facts.holds_secret

finding contains "commit-secret" if input.traits.unlisted
