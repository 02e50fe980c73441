// Bundlevet validates Kubernetes operator bundles.
package main

import (
	"github.com/bundlevet/bundlevet/pkg/cli"
	_ "github.com/bundlevet/bundlevet/pkg/heap/startup"
)

func main() { cli.Main() }
