package source_test

import (
	"archive/tar"
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-containerregistry/pkg/name"
	containerv1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/layout"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/static"
	"github.com/google/go-containerregistry/pkg/v1/tarball"

	"github.com/bundlevet/bundlevet/hack/fixture"
	"github.com/bundlevet/bundlevet/pkg/cache"
	"github.com/bundlevet/bundlevet/pkg/source"
)

// meddler answers a request in the registry's place, or reports that it has not.
type meddler func(http.ResponseWriter, *http.Request) bool

// serve starts a registry, and returns its address with a way to meddle in it.
func serve(t *testing.T) (string, func(meddler)) {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("DOCKER_CONFIG", t.TempDir())
	var current atomic.Pointer[meddler]
	registry := fixture.Registry()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if meddle := current.Load(); meddle == nil || !(*meddle)(w, r) {
			registry.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(server.Close)
	return server.Listener.Addr().String(), func(m meddler) { current.Store(&m) }
}

func baseImage(t *testing.T) containerv1.Image {
	image, err := fixture.BundleImage(filepath.Join(fixture.Testdata(), "bundle"))
	fixture.Must(t, err)
	return image
}

func push(t *testing.T, address string, image containerv1.Image) string {
	reference, err := fixture.Push(address+"/bundle:v1", image)
	fixture.Must(t, err)
	return reference
}

func isBlob(r *http.Request) bool { return strings.Contains(r.URL.Path, "/blobs/") }

func TestPullsRecoverFromOneFault(t *testing.T) {
	for fault, answer := range map[string]func(http.ResponseWriter){
		"429": func(w http.ResponseWriter) { w.WriteHeader(http.StatusTooManyRequests) },
		"503": func(w http.ResponseWriter) { w.WriteHeader(http.StatusServiceUnavailable) },
		"dropped connection": func(w http.ResponseWriter) {
			_, _ = w.Write([]byte{0x1f, 0x8b, 8})
			_ = http.NewResponseController(w).Flush()
			panic(http.ErrAbortHandler)
		},
	} {
		t.Run(fault, func(t *testing.T) {
			address, meddle := serve(t)
			reference := push(t, address, baseImage(t))
			var failed atomic.Bool
			meddle(func(w http.ResponseWriter, r *http.Request) bool {
				if !isBlob(r) || failed.Swap(true) {
					return false
				}
				answer(w)
				return true
			})
			contents, err := (&source.Opener{RetryDelay: time.Millisecond}).PullBundle(t.Context(), reference)
			if err != nil || len(contents.Files) != 3 || !failed.Load() {
				t.Errorf("got %v, %v", contents, err)
			}
		})
	}
}

func TestWrongDigestIsRefusedAndNotCached(t *testing.T) {
	address, meddle := serve(t)
	image := baseImage(t)
	reference := push(t, address, image)
	layers, err := image.Layers()
	fixture.Must(t, err)
	blob, err := layers[0].Compressed()
	fixture.Must(t, err)
	forged, err := io.ReadAll(blob)
	fixture.Must(t, err)
	// This is gzip's timestamp, so the layer still unpacks.
	forged[4]++
	meddle(func(w http.ResponseWriter, r *http.Request) bool {
		if isBlob(r) {
			_, _ = w.Write(forged)
		}
		return isBlob(r)
	})
	opener := &source.Opener{Cache: cache.Open(t.TempDir(), cache.DefaultLimit), RetryDelay: time.Millisecond}
	if _, err := opener.PullBundle(t.Context(), reference); err == nil || !strings.Contains(err.Error(), "checksum") {
		t.Errorf("got %v", err)
	}
	opener.Offline = true
	if _, err := opener.PullBundle(t.Context(), reference); !errors.Is(err, source.ErrOffline) {
		t.Errorf("offline, got %v", err)
	}
}

func TestCredentialsAreUsedAndNeverShown(t *testing.T) {
	address, meddle := serve(t)
	reference := push(t, address, baseImage(t))
	meddle(func(w http.ResponseWriter, r *http.Request) bool {
		_, password, _ := r.BasicAuth()
		if password != "right-password" {
			w.Header().Set("WWW-Authenticate", `Basic realm="test"`)
			http.Error(w, "refused "+password, http.StatusUnauthorized)
		}
		return password != "right-password"
	})
	for password, want := range map[string]int{"right-password": 0, "wrong-password": 3} {
		fixture.Write(t, filepath.Join(os.Getenv("DOCKER_CONFIG"), "config.json"),
			fmt.Sprintf(`{"auths": {%q: {"auth": %q}}}`, address, base64.StdEncoding.EncodeToString([]byte("user:"+password))))
		if stdout, stderr, status := fixture.Run("", "check", reference); status != want || strings.Contains(stdout+stderr, password) {
			t.Errorf("%s: status %d: %s%s", password, status, stdout, stderr)
		}
	}
}

func TestPulledImagesAreCachedUnlessTheyHoldASecret(t *testing.T) {
	for script, cached := range map[string]bool{"": true, "write manifests/s.yaml {apiVersion: v1, kind: Secret, stringData: {a: b}}": false} {
		address, _ := serve(t)
		fixture.Enter(t, script)
		image, err := fixture.BundleImage(fixture.Input)
		fixture.Must(t, err)
		reference := push(t, address, image)
		opener := &source.Opener{Cache: cache.Open(t.TempDir(), cache.DefaultLimit)}
		pulled, err := opener.PullBundle(t.Context(), reference)
		fixture.Must(t, err)
		opener.Offline = true
		if again, err := opener.PullBundle(t.Context(), reference); cached != (err == nil && again.Digest() == pulled.Digest()) {
			t.Errorf("%q: got %v", script, err)
		}
	}
}

func TestPluginModeNeverPulls(t *testing.T) {
	address, meddle := serve(t)
	reference := push(t, address, baseImage(t))
	meddle(func(http.ResponseWriter, *http.Request) bool {
		t.Error("the registry was asked")
		return false
	})
	if _, stderr, status := fixture.Run("", reference); status != 2 || !strings.Contains(stderr, "no such folder") {
		t.Errorf("status %d: %s", status, stderr)
	}
}

func TestImagesOnDiskGiveTheFindingsOfTheFolder(t *testing.T) {
	fixture.Enter(t, "set csv $container.name Bad")
	image, err := fixture.BundleImage(fixture.Input)
	fixture.Must(t, err)
	written, err := layout.Write("layout", empty.Index)
	fixture.Must(t, err)
	var archive bytes.Buffer
	writer := tar.NewWriter(&archive)
	fixture.Must(t, errors.Join(written.AppendImage(image), writer.AddFS(os.DirFS("layout")), writer.Close(),
		tarball.WriteToFile("docker.tar", name.MustParseReference("registry.example.com/bundle:v1"), image)))
	fixture.Write(t, "oci.tar", archive.String())
	want := fixture.Report(t, "check", fixture.Input).Results[0].Findings
	for _, input := range []string{"layout", "docker.tar", "oci.tar"} {
		if got := fixture.Report(t, "check", input).Results[0]; !reflect.DeepEqual(got.Findings, want) {
			t.Errorf("%s: got %+v", input, got)
		}
	}
}

func TestHostileEntriesAreRefused(t *testing.T) {
	address, _ := serve(t)
	outside := filepath.Join(t.TempDir(), "outside.yaml")
	fixture.Write(t, outside, "private: [text")
	for want, header := range map[string]*tar.Header{
		"leads out":          {Name: "manifests/x.yaml", Typeflag: tar.TypeSymlink, Linkname: outside},
		"leads out|outside":  {Name: "manifests/../../x.yaml", Typeflag: tar.TypeReg},
		"16 MiB":             {Name: "manifests/x.yaml", Typeflag: tar.TypeReg, Size: 17 << 20},
		"not a regular file": {Name: "manifests/x.yaml", Typeflag: tar.TypeFifo},
	} {
		image, err := fixture.Image(nil, func(writer *tar.Writer) error {
			err := errors.Join(writer.AddFS(os.DirFS(filepath.Join(fixture.Testdata(), "bundle"))), writer.WriteHeader(header))
			_, writeErr := writer.Write(make([]byte, header.Size))
			return errors.Join(err, writeErr)
		})
		fixture.Must(t, err)
		stdout, stderr, status := fixture.Run("", "check", push(t, address, image))
		if status == 0 || !regexp.MustCompile(want).MatchString(stdout+stderr) || strings.Contains(stdout+stderr, "private") {
			t.Errorf("%s: status %d: %s%s", want, status, stdout, stderr)
		}
	}
}

func TestAuditOfAnIndexImage(t *testing.T) {
	address, meddle := serve(t)
	index := fixture.PushBrokenUpgrade(t, address)
	expect := func(want int, text string) {
		t.Helper()
		if stdout, stderr, status := fixture.Run("", "audit", index); status != want || !strings.Contains(stdout, text) || !strings.Contains(stdout, "upgrade/selector-changed") {
			t.Errorf("status %d: %s%s", status, stdout, stderr)
		}
	}
	expect(1, "3 bundles")
	meddle(func(w http.ResponseWriter, r *http.Request) bool {
		if strings.Contains(r.URL.Path, "/0.1.0/") {
			http.NotFound(w, r)
		}
		return strings.Contains(r.URL.Path, "/0.1.0/")
	})
	expect(3, "404")
}

func TestSQLiteIndexIsRefused(t *testing.T) {
	address, _ := serve(t)
	image, err := fixture.Image(map[string]string{"operators.operatorframework.io.index.database.v1": "/database/index.db"}, func(*tar.Writer) error { return nil })
	fixture.Must(t, err)
	if _, stderr, status := fixture.Run("", "audit", push(t, address, image)); status != 2 || !strings.Contains(stderr, "opm migrate") {
		t.Errorf("status %d: %s", status, stderr)
	}
}

func TestPolicyFromAnArtifact(t *testing.T) {
	address, _ := serve(t)
	artifact, err := mutate.Append(empty.Image, mutate.Addendum{
		Layer:       static.NewLayer([]byte("kind: deployment: [_]: spec: replicas: >1\n"), "application/vnd.cue"),
		Annotations: map[string]string{"org.opencontainers.image.title": "replicas.cue"},
	})
	fixture.Must(t, err)
	pinned, check := push(t, address, artifact), fixture.Enter(t, "")
	if stdout, stderr, status := fixture.Run("", append(check, "--policy", pinned)...); status != 1 || !strings.Contains(stdout, "| replicas: 1") {
		t.Errorf("status %d: %s%s", status, stdout, stderr)
	}
	if _, stderr, status := fixture.Run("", append(check, "--policy", address+"/bundle:v1")...); status != 2 || !strings.Contains(stderr, "not pinned") {
		t.Errorf("status %d: %s", status, stderr)
	}
}
