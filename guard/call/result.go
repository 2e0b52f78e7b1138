package call

import "time"

// Result says that a call has run. Its names and ids are those of the [Call].
type Result struct {
	Host         string
	Conversation string
	ID           string
	Tool         string
	Project, Dir string
	Home         string

	// Input is the call's arguments as a JSON object, if the host repeats them.
	Input string

	// Output is the texts that the model would get, if the host lets them be replaced.
	// Unread says that there are some, but they were too large to be passed on.
	Output []string
	Unread bool

	// Variables is the host's environment, whose secrets the output may hold.
	Variables map[string]string

	// Failed says that the host reported an error. The call may still have changed something.
	Failed bool

	// Took is how long it ran, without the time for which a prompt was open. It is zero if the host does not say.
	Took time.Duration

	// Background says that it goes on all the same: the host has stopped waiting for it.
	Background bool

	// Outer is the id of a call that only carried this one, and gets no result of its own.
	Outer string
}
