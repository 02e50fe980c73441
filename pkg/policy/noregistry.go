package policy

import (
	"context"
	"errors"

	"cuelang.org/go/mod/modfile"
	"cuelang.org/go/mod/module"
)

// noRegistry keeps CUE's loader off the network. Packages under cue.mod/gen, pkg and usr still load.
type noRegistry struct{}

var errNoRegistry = errors.New("CUE modules are not fetched; put the package under cue.mod/gen")

func (noRegistry) ModFile(context.Context, module.Version) (*modfile.File, error) {
	return nil, errNoRegistry
}

func (noRegistry) Fetch(context.Context, module.Version) (module.SourceLoc, error) {
	return module.SourceLoc{}, errNoRegistry
}

func (noRegistry) ModuleVersions(context.Context, string) ([]string, error) {
	return nil, errNoRegistry
}
