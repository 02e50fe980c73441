//go:build conformance

package conformance

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"crypto/rsa"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/bundlevet/bundlevet/hack/fixture"
	"github.com/bundlevet/bundlevet/pkg/kube"
)

// release is the version of the API server, and so the one that we judge for.
const release = "1.34"

// server is a real etcd and kube-apiserver on loopback.
type server struct {
	address, token string
	client         *http.Client
}

func startServer(t *testing.T) *server {
	folder := t.TempDir()
	s := &server{address: freeAddress(t), token: rand.Text()}
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	fixture.Must(t, err)
	keyFile, tokenFile := filepath.Join(folder, "key.pem"), filepath.Join(folder, "tokens.csv")
	fixture.Write(t, keyFile, string(pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)})))
	fixture.Write(t, tokenFile, s.token+",admin,admin,system:masters\n")
	etcd := "http://" + freeAddress(t)
	start(t, folder, "etcd", "--data-dir", filepath.Join(folder, "data"), "--unsafe-no-fsync",
		"--listen-client-urls", etcd, "--advertise-client-urls", etcd, "--listen-peer-urls", "http://"+freeAddress(t))
	_, port, _ := strings.Cut(s.address, ":")
	// These admission plugins look up other objects, which a dry run does not create.
	start(t, folder, "kube-apiserver", "--etcd-servers", etcd, "--cert-dir", folder, "--bind-address=127.0.0.1", "--secure-port", port,
		"--advertise-address=127.0.0.1", "--endpoint-reconciler-type=none", "--service-cluster-ip-range=10.0.0.0/16", "--allow-privileged",
		"--token-auth-file", tokenFile, "--service-account-issuer=https://localhost", "--service-account-key-file", keyFile,
		"--service-account-signing-key-file", keyFile, "--disable-admission-plugins=ServiceAccount,Priority,RuntimeClass,NamespaceLifecycle,LimitRanger,ResourceQuota,PodSecurity")
	await(t, "the API server", func() bool {
		certificate, err := os.ReadFile(filepath.Join(folder, "apiserver.crt"))
		trusted := x509.NewCertPool()
		s.client = &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: trusted, MinVersion: tls.VersionTLS12}}}
		if err != nil || !trusted.AppendCertsFromPEM(certificate) {
			return false
		}
		status, _, _ := s.send(t, http.MethodGet, "/readyz", nil)
		return status == http.StatusOK
	})
	if _, version, _ := s.send(t, http.MethodGet, "/version", nil); !bytes.Contains(version, []byte(`"v`+release+".")) {
		t.Fatalf("kube-apiserver is not %s: %s", release, version)
	}
	return s
}

func freeAddress(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	fixture.Must(t, err)
	fixture.Must(t, listener.Close())
	return listener.Addr().String()
}

// start runs a program until the test ends.
func start(t *testing.T, folder, program string, args ...string) {
	output, err := os.Create(filepath.Join(folder, program+".log"))
	fixture.Must(t, err)
	command := exec.CommandContext(t.Context(), program, args...)
	command.Stdout, command.Stderr = output, output
	fixture.Must(t, command.Start())
	t.Cleanup(func() {
		// It has been killed, which is its error.
		_ = command.Wait()
		if text := fixture.Read(t, output.Name()); t.Failed() {
			t.Logf("the end of %s's log: %s", program, text[max(len(text)-500, 0):])
		}
	})
}

func await(t *testing.T, what string, ready func() bool) {
	for deadline := time.Now().Add(2 * time.Minute); !ready(); time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("%s did not become ready", what)
		}
	}
}

func (s *server) send(t *testing.T, method, path string, body []byte) (status int, answer []byte, err error) {
	request, err := http.NewRequestWithContext(t.Context(), method, "https://"+s.address+path, bytes.NewReader(body))
	fixture.Must(t, err)
	request.Header.Set("Authorization", "Bearer "+s.token)
	request.Header.Set("Content-Type", "application/json")
	response, err := s.client.Do(request)
	if err != nil {
		return 0, nil, err
	}
	answer, err = io.ReadAll(response.Body)
	return response.StatusCode, answer, errors.Join(err, response.Body.Close())
}

// create returns the server's refusal of an object, or "". served is false if it has no such type.
func (s *server) create(t *testing.T, gvk schema.GroupVersionKind, object []byte, query string) (refusal string, served bool) {
	path := "/apis/" + gvk.GroupVersion().String()
	if gvk.Group == "" {
		path = "/api/" + gvk.Version
	}
	if !kube.ClusterScoped(gvk.Kind) {
		var header struct{ Metadata struct{ Namespace string } }
		// The server reports a namespace of the wrong type.
		_ = json.Unmarshal(object, &header)
		path += "/namespaces/" + url.PathEscape(cmp.Or(header.Metadata.Namespace, "default"))
	}
	resource, _ := meta.UnsafeGuessKindToResource(gvk)
	status, answer, err := s.send(t, http.MethodPost, path+"/"+resource.Resource+"?"+query, object)
	if errors.Is(err, io.EOF) {
		return "its handler crashed", true
	}
	fixture.Must(t, err)
	// A conflict comes only after validation has passed.
	if status == http.StatusCreated || status == http.StatusConflict {
		return "", true
	}
	var failure metav1.Status
	_ = json.Unmarshal(answer, &failure)
	return cmp.Or(failure.Message, string(answer)), status != http.StatusNotFound
}

// install creates a CRD, and waits until its type is served.
func (s *server) install(t *testing.T, definition []byte, defined schema.GroupVersionKind) {
	if refusal, _ := s.create(t, crdKind, definition, ""); refusal != "" {
		t.Fatal(refusal)
	}
	await(t, defined.Kind, func() bool {
		_, served := s.create(t, defined, []byte("{}"), "dryRun=All")
		return served
	})
}

var crdKind = schema.GroupVersionKind{Group: "apiextensions.k8s.io", Version: "v1", Kind: "CustomResourceDefinition"}

// judge sends an object as a dry run, and with it the pod that it would make.
func (s *server) judge(t *testing.T, gvk schema.GroupVersionKind, object []byte, validation string) (refusal string, served bool) {
	query := "dryRun=All&fieldValidation=" + validation
	if refusal, served = s.create(t, gvk, object, query); refusal != "" || gvk.Group != "apps" && gvk.Kind != "Job" {
		return refusal, served
	}
	var workload struct {
		Spec struct {
			Template             corev1.PodTemplateSpec
			VolumeClaimTemplates []corev1.PersistentVolumeClaim
		}
	}
	fixture.Must(t, json.Unmarshal(object, &workload))
	pod := kube.PodOf(&workload.Spec.Template)
	for _, claim := range workload.Spec.VolumeClaimTemplates {
		pod.Spec.Volumes = append(pod.Spec.Volumes, corev1.Volume{Name: claim.Name})
	}
	return s.create(t, pod.GroupVersionKind(), encode(t, pod), query)
}

func encode[T any](t *testing.T, value T) []byte {
	encoded, err := json.Marshal(value)
	fixture.Must(t, err)
	return encoded
}
