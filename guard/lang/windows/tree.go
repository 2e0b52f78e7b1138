package windows

// A node is a statement or an expression.
type node struct {
	kind   syntax
	text   string // a name or an operator, in lower case; or a literal
	kids   []*node
	source string // as written
}

// syntax says what a node is. The comments list its kids.
type syntax int

const (
	sequence    syntax = iota // statements
	branches                  // a condition and a body in turn, then perhaps an else; a condition may be nil
	loop                      // what is repeated
	forEach                   // the list and the body; text is the variable
	switchOn                  // the subject, then a condition and a body in turn
	try                       // the body, then each catch, then a finally if text says so
	function                  // a script block
	jump                      // perhaps a value; text is the keyword
	garbled                   // what could be read of a statement that is not modelled
	pipeline                  // stages
	redirection               // a stage and the target; text is the operator
	command                   // the name and the arguments; text is "&", "." or empty
	option                    // perhaps the value after its colon; text is as written
	splat                     // a variable
	assignment                // the target and the value

	literal
	number
	template // parts of a string
	variable
	array     // items
	hashtable // a key and a value in turn
	block     // the parameters and the body
	parameter // perhaps a default; source holds its attributes
	group     // statements; text is "(", "$(" or "@("
	typeName
	cast   // the operand
	member // the object and the name; text is "." or "::"
	method // the same, then the arguments
	index  // the object and the index
	unary  // the operand
	infix  // both operands

	// Only cmd has these.
	delayed  // text is what stands between the marks of !name!
	modified // a loop's variable; text is as the "~dp" of %~dpf
	forSet   // the folder of /r, then the items; text is the loop's options
)

func newNode(kind syntax, text string, kids ...*node) *node {
	return &node{kind: kind, text: text, kids: kids}
}

// maybe is a statement that may be skipped.
func maybe(n *node) *node { return newNode(branches, "", nil, n) }
