//go:build conformance

package conformance

import (
	"flag"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/operator-framework/api/crds"
	"github.com/operator-framework/api/pkg/operators/v1alpha1"

	"github.com/bundlevet/bundlevet/hack/fixture"
	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/crd"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/kube"
	"github.com/bundlevet/bundlevet/pkg/manifest"
	"github.com/bundlevet/bundlevet/pkg/olm"
	"github.com/bundlevet/bundlevet/pkg/report"
)

var (
	mutations = flag.Int("mutations", 4000, "how many mutated objects to send")
	seed      = flag.Uint64("seed", 1, "the seed of the mutations")
)

func TestConformance(t *testing.T) {
	s := startServer(t)
	csvDefinition := crds.ClusterServiceVersion()
	csvDefinition.APIVersion, csvDefinition.Kind = crdKind.ToAPIVersionAndKind()
	s.install(t, encode(t, csvDefinition), csvKind)
	t.Run("bundles", func(t *testing.T) { compareBundles(t, s) })
	t.Run("mutations", func(t *testing.T) { compareMutations(t, s) })
}

var csvKind = v1alpha1.SchemeGroupVersion.WithKind(v1alpha1.ClusterServiceVersionKind)

// compareBundles sends what OLM v0 would for each bundle of the rules' tests.
func compareBundles(t *testing.T, s *server) {
	archives, err := filepath.Glob(filepath.Join(fixture.Testdata(), "rules", "*", "*.txtar"))
	fixture.Must(t, err)
	sent, refused := 0, 0
	for _, archive := range append(archives, filepath.Join(fixture.Testdata(), "observed.txtar")) {
		cases, err := fixture.ReadArchive(archive)
		fixture.Must(t, err)
		for _, c := range cases {
			t.Run(filepath.Base(archive)+"/"+c.Name, func(t *testing.T) {
				c.Enter(t)
				b := bundle.Read(os.DirFS(fixture.Input)).Parse(bundle.ParseOptions{})
				if b.CSV == nil {
					return
				}
				refusals := refusalsOf(t, s, b)
				sent, refused = sent+1, refused+min(len(refusals), 1)
				blocking, quoting := verdictOf(fixture.Report(t, "check", fixture.Input, "--kube-version", release))
				if len(refusals) > 0 && len(blocking) == 0 || len(refusals) == 0 && len(quoting) > 0 {
					t.Errorf("the server says %q, and we say %q", refusals, blocking)
				}
			})
		}
	}
	if t.Logf("%d bundles, of which the server refused %d", sent, refused); refused == 0 || refused == sent {
		t.Error("the comparison needs both verdicts")
	}
}

func refusalsOf(t *testing.T, s *server, b *bundle.Bundle) (refusals []string) {
	note := func(refusal string, served bool) {
		if refusal != "" && served {
			refusals = append(refusals, refusal)
		}
	}
	csv := v1alpha1.ClusterServiceVersion{ObjectMeta: b.CSV.Decoded.ObjectMeta, Spec: *b.CSV.Spec}
	csv.Namespace = olm.Namespace
	csv.SetGroupVersionKind(csvKind)
	note(s.judge(t, csvKind, encode(t, &csv), "Ignore"))
	for _, definition := range b.CRDs {
		note(s.judge(t, definition.GroupVersionKind(), definition.JSON, "Ignore"))
	}
	for _, object := range olm.Render(b, olm.V0).Objects {
		if kube.HasValidator(object.Value) {
			note(s.judge(t, object.GVK, encode(t, object.Value), "Ignore"))
		}
	}
	return refusals
}

// verdictOf returns the findings that say an input does not install, and those that speak for the API server.
func verdictOf(checked *finding.Report) (blocking, quoting []string) {
	for _, found := range checked.Results[0].Findings {
		if found.Impact == finding.Install {
			blocking = append(blocking, found.Rule+": "+found.Message)
			// This server has no ServiceMonitors, and a CRD is sent as it is shipped, before OLM adds a conversion.
			unsent := strings.Contains(found.Message, "ServiceMonitor") || found.Rule == "webhook/conversion"
			if strings.HasPrefix(found.Message, "the API server refuses") && !unsent {
				quoting = append(quoting, found.Message)
			}
		}
	}
	return blocking, quoting
}

// beyondTheServer are faults that show only once a pod runs.
const beyondTheServer = "workload/probe-port"

// compareMutations changes valid objects at random, and sends each as kubectl does.
func compareMutations(t *testing.T, s *server) {
	seeds := manifest.Parse("seeds.yaml", []byte(fixture.Read(t, "seeds.yaml"))).Objects()
	definition := seeds[0]
	custom := crd.Read(definition, manifest.ExactCase)
	s.install(t, definition.JSON, custom.GroupKind().WithVersion(custom.StorageVersion()))
	random, refused := rand.New(rand.NewPCG(*seed, 0)), 0
	// The larger an object, the more ways it has to be wrong.
	var weighted []*manifest.Object
	for _, each := range seeds {
		weighted = append(weighted, slices.Repeat([]*manifest.Object{each}, 1+len(each.JSON)/200)...)
	}
	for i := range len(seeds) + *mutations {
		original, change := weighted[random.IntN(len(weighted))], "no change"
		var object []byte
		if i < len(seeds) {
			original, object = seeds[i], seeds[i].JSON
		} else {
			value := original.Value().(map[string]any)
			change, object = mutate(random, value), encode(t, value)
		}
		input := string(object)
		if original.Kind == custom.Spec.Names.Kind {
			input += "\n" + string(definition.JSON)
		}
		stdout, stderr, status := fixture.Run(input, "check", "-", "--format", "json", "--kube-version", release, "--disable", beyondTheServer)
		checked, err := report.Read("the output", []byte(stdout))
		if err != nil || status > 1 {
			t.Errorf("%s, %s: status %d: %s", original.Kind, change, status, stderr)
			continue
		}
		blocking, _ := verdictOf(checked)
		refusal, _ := s.judge(t, original.GroupVersionKind(), object, "Strict")
		if refusal != "" {
			refused++
		}
		if (refusal != "") != (len(blocking) > 0) || i < len(seeds) && refusal != "" {
			t.Errorf("%s, %s: the server says %q, and we say %q", original.Kind, change, refusal, blocking)
		}
	}
	t.Logf("%d mutations, of which the server refused %d", *mutations, refused)
}
