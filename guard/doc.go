// Package guard decides whether a coding agent's tool call may run.
//
// Build an [Engine] once and give it each proposed call:
//
//	engine, err := guard.New(guard.Config{})
//	…
//	verdict := engine.Judge(ctx, call.Call{
//		Actions: []call.Action{call.Shell{Command: "git push --force"}},
//		Dir:     dir, Project: dir, Home: home,
//	})
//	if verdict.Decision != guard.Pass {
//		fmt.Println(verdict.Message())
//	}
//
// # Levels
//
// An [Inspector] finds what the call would do and which rules that meets.
// Levels 0 and 1 pass, with no history read and no network used. A hard rule
// denies, whatever anyone said. Levels 2 and 3 need the human's say-so, which an
// [authorize.Chain] looks for. The first of these that applies decides:
//
//  1. A one-time grant for this very call lets it pass.
//  2. An effect that was refused earlier in the conversation stays refused,
//     until the human says something new.
//  3. Jev is asked whether the human's messages permit each risky effect, and
//     its probability falls into a band: pass, ask or deny.
//
// For an act that the rules mark as repeatable, a standing yes turns Jev's ask or
// silence into a pass, and with no key so does a plain request. Otherwise the human
// is asked, and [Verdict.Cause] says why. No fault ever lets such a call pass.
//
// # After the call
//
// Tell [Engine.Finished] of each call that has run, and [Engine.Answered] what
// the human chose when asked. Pass a tool's output through [Engine.Hide] before
// the model gets it.
//
// # State
//
// With [Config.State] set, each call leaves a row in the ledger, and refusals,
// yeses and grants are kept on disk, where any number of engines and processes share
// them. An Engine itself holds nothing that changes, so it can be replaced
// whenever the settings do. [Engine.Try] judges without leaving a trace.
package guard
