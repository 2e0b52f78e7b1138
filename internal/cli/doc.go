// Package cli formats what the commands print: a verdict, the rules, and the
// ledger as a list, as one call in full or as an HTML report. Commands that do
// more than format have a sub-package each.
//
// Rows and verdicts hold text that an agent wrote, so all of it is escaped.
package cli
