package undo

// AtEachStep has do called after each step that leaves something on disk.
func AtEachStep(do func()) { checkpoint = do }
