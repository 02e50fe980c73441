//go:build e2e

package main

import (
	"fmt"
	"net"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/bundlevet/bundlevet/hack/fixture"
)

// TestEndToEnd needs the programs that `make e2e` installs.
func TestEndToEnd(t *testing.T) { runScripts(t, "e2e") }

func TestEndToEndWithDockerRegistry(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	fixture.Must(t, err)
	fixture.Must(t, listener.Close())
	address, folder := listener.Addr().String(), t.TempDir()
	settings := filepath.Join(folder, "registry.yaml")
	fixture.Write(t, settings, fmt.Sprintf("{version: 0.1, storage: {filesystem: {rootdirectory: %q}}, http: {addr: %q}}", folder, address))
	registry := exec.CommandContext(t.Context(), "docker-registry", "serve", settings)
	fixture.Must(t, registry.Start())
	// It has been killed, which is its error.
	t.Cleanup(func() { _ = registry.Wait() })
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		if connection, err := net.Dial("tcp", address); err == nil {
			fixture.Must(t, connection.Close())
			break
		}
	}
	output, status := shell(t, folder, "bundlevet audit "+fixture.PushBrokenUpgrade(t, address))
	if status != 1 || !strings.Contains(output, "upgrade/selector-changed") {
		t.Errorf("status %d:\n%s", status, output)
	}
}
