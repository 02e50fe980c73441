package cli

import (
	_ "embed"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/bundlevet/bundlevet/pkg/atomicfile"
	"github.com/bundlevet/bundlevet/pkg/config"
	"github.com/bundlevet/bundlevet/pkg/source"
)

//go:embed starter.yaml
var starterConfig []byte

func (p *program) initCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "init [FOLDER]",
		Short: "Write a starter " + config.FileName,
		Args:  arguments(cobra.MaximumNArgs(1)),
		RunE: func(_ *cobra.Command, args []string) error {
			name := filepath.Join(append(args, config.FileName)...)
			if _, err := os.Lstat(name); err == nil {
				return source.Usagef("%s already exists", name)
			}
			if !isFolder(filepath.Dir(name)) {
				return source.Usagef("%s: no such folder", filepath.Dir(name))
			}
			if err := atomicfile.Write(name, starterConfig); err != nil {
				return err
			}
			_, err := fmt.Fprintln(p.Stdout, "wrote", name)
			return err
		},
	}
}
