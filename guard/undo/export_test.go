package undo

// AtEachStep has do called after each step that leaves something on disk.
func AtEachStep(do func()) { checkpoint = do }

// Every repository counts as large, so that the tests of undo put its proofs to the test as well.
func init() { largeIndex = 0 }
