// Package conformance holds bundlevet to a real API server's verdicts. Run it with `make conformance`.
package conformance
