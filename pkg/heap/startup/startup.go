// Package startup makes the initialisation of the linked libraries cheaper, which is half of a typical run.
// Only the command imports it. It must import next to nothing, so that it is initialised before them.
package startup

// Ballast is never touched, and so takes no memory. It keeps the collector from running until main sets its pace.
var Ballast = make([]byte, 16<<20)
