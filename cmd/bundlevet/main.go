// Bundlevet validates Kubernetes operator bundles.
package main

import (
	"github.com/bundlevet/bundlevet/pkg/cli"
)

func main() { cli.Main() }
