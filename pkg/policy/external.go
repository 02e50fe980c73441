package policy

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing/fstest"
	"time"

	sdkerrors "github.com/operator-framework/api/pkg/validation/errors"

	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/config"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/rule"
	"github.com/bundlevet/bundlevet/pkg/source"
)

// DefaultExternalTimeout is how long an external validator may take on one bundle.
const DefaultExternalTimeout = time.Minute

const maxExternalOutput = 16 << 20

// External returns the rule that runs another operator-sdk external validator, and merges its result.
func External(program string, timeout time.Duration) (rule.Rule, error) {
	resolved, err := exec.LookPath(program)
	if err != nil {
		return rule.Rule{}, source.Usagef("external validator: %w", err)
	}
	return rule.Rule{
		ID: "external/" + filepath.Base(program), Impact: finding.Publish, Foreign: true,
		Summary: "The external validator " + filepath.Base(program) + " reports a fault.", Remedy: "See the documentation of " + filepath.Base(program) + ".",
		Check: rule.OnLayout(func(p *rule.Pass, _ *bundle.Bundle) {
			result, err := runExternal(p, resolved, cmp.Or(timeout, DefaultExternalTimeout))
			if err != nil {
				p.Failf("%s %v", program, err)
			}
			for _, entry := range result.Errors {
				reportExternal(p, entry)
			}
			for _, entry := range result.Warnings {
				reportExternal(p, entry).As(finding.Advice)
			}
		}),
	}, nil
}

func runExternal(p *rule.Pass, program string, timeout time.Duration) (result sdkerrors.ManifestResult, err error) {
	folder := p.Folder
	if folder == "" {
		if folder, err = os.MkdirTemp("", "bundlevet-bundle-"); err != nil {
			return result, err
		}
		defer func() { _ = os.RemoveAll(folder) }()
		files := fstest.MapFS{}
		for _, file := range slices.Concat(p.Bundle.Manifests, p.Bundle.MetadataFiles) {
			files[file.Name] = &fstest.MapFile{Data: file.Data}
		}
		if err := os.CopyFS(folder, files); err != nil {
			return result, err
		}
	} else if strings.HasPrefix(folder, "-") {
		folder = "./" + folder
	}
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()
	command := exec.CommandContext(ctx, program, folder)
	// A validator that is bundlevet itself must not start the others again.
	command.Env = append(os.Environ(), config.EnvPrefix+"EXTERNAL=")
	var stdout, stderr cappedBuffer
	command.Stdout, command.Stderr, command.WaitDelay = &stdout, &stderr, 200*time.Millisecond
	switch err := command.Run(); {
	case ctx.Err() != nil:
		return result, fmt.Errorf("did not finish in %s", timeout)
	case err != nil && !errors.Is(err, exec.ErrWaitDelay):
		return result, fmt.Errorf("failed: %w: %.500s", err, bytes.TrimSpace(stderr.held))
	}
	decoder := json.NewDecoder(bytes.NewReader(stdout.held))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&result); err != nil {
		return sdkerrors.ManifestResult{}, fmt.Errorf("did not print a ManifestResult: %w", err)
	}
	return result, nil
}

// cappedBuffer fails the writer, and so the program, once it has written too much.
type cappedBuffer struct{ held []byte }

func (b *cappedBuffer) Write(data []byte) (int, error) {
	if len(b.held)+len(data) > maxExternalOutput {
		return 0, fmt.Errorf("it printed more than %d MiB", maxExternalOutput>>20)
	}
	b.held = append(b.held, data...)
	return len(data), nil
}

// reportExternal takes an entry's Field for file:line if it is one, and otherwise for a field of the CSV.
func reportExternal(p *rule.Pass, entry sdkerrors.Error) *finding.Finding {
	message := cmp.Or(entry.Detail, string(entry.Type), "the validator gives no detail")
	if entry.BadValue != nil && entry.BadValue != "" {
		message = fmt.Sprintf("%s (value: %.200s)", message, fmt.Sprint(entry.BadValue))
	}
	name, rest, _ := strings.Cut(entry.Field, ":")
	if file := p.Bundle.File(name); file != nil {
		at := file.At()
		number, _, _ := strings.Cut(rest, ":")
		if line, err := strconv.Atoi(number); err == nil && line > 0 && line <= bytes.Count(file.Data, []byte("\n"))+1 {
			at.Line = line
		}
		return p.Reportf(at, "%s", message)
	}
	if entry.Field != "" {
		message = entry.Field + ": " + message
	}
	if p.Bundle.CSV == nil {
		return p.Reportf(finding.Location{File: bundle.ManifestsDir}, "%s", message)
	}
	return p.Reportf(p.Bundle.CSV.At(finding.Path(entry.Field)), "%s", message)
}
