// Package undo keeps what a call could destroy, and puts it back.
//
// Before a call, [Store.Keep] saves the files that it names, and notes the state
// of the workspace if the call may change anything there. After it, [Store.Finish]
// works out what did change, and leaves a [Record] of just that. [Store.Choose]
// says what taking records back would do, and [Plan.Apply] does it, leaving a
// record of its own. A long-lived process has [Workspaces], and does in the background
// what no reply need wait for.
//
// # The store
//
//	objects/ID   content, named by the id that git would give it; a pack of small files; a list of chunks
//	trees/KEY    a log of how one workspace has differed from its last commit
//	open/KEY     a call that has not been reported as finished
//	calls/NAME   what a finished call changed
//
// A clean tracked file is never copied for a workspace: its id in the commit
// stands for it. Nothing is written into a repository until a plan is applied.
// Any number of processes may share the store, and any may be killed at any
// point: content is written before the record that names it, and verified
// before it is restored.
package undo
